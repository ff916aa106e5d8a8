#include "tracking/adjust/adjuster.h"
#include "tracking/sequence/review.h"
#include "tracking/sequence/sequence.h"

namespace bonetrack {

void FollowAutomatically(Engine& engine, Ledger& ledger, const std::stop_token& stop) {
  const TrackRequest& request = ledger.request();
  Follower follower(engine, ledger, stop);
  if (request.search_widely && request.cost.kind == CostKind::kGradient) {
    Adjuster adjuster(ledger, follower, stop);
    adjuster.Follow();
    ledger.Announce(Activity::kAdjusting);
    ReviewDoubts(ledger, &follower, stop);
    ReviewSlips(ledger, &follower, stop);
    if (!stop.stop_requested()) adjuster.Finish();
    if (request.as_calibrated) adjuster.WithholdCorrections();
  } else {
    follower.Forwards({0, ledger.step_count()});
    follower.Backwards();
    ReviewDoubts(ledger, request.search_widely ? &follower : nullptr, stop);
    ReviewSlips(ledger, request.search_widely ? &follower : nullptr, stop);
  }
  if (!stop.stop_requested()) ConcludeTracks(ledger, stop);
}

}  // namespace bonetrack
