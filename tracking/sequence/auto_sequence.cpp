#include "tracking/sequence/review.h"
#include "tracking/sequence/sequence.h"

namespace bonetrack {

void FollowAutomatically(Engine& engine, Ledger& ledger, const std::stop_token& stop) {
  Follower follower(engine, ledger, stop);
  follower.Forwards({0, ledger.step_count()});
  follower.Backwards();
  if (stop.stop_requested()) return;
  ReviewStretches(ledger, ledger.request().search_widely ? &follower : nullptr, stop);
  ConcludeTracks(ledger, stop);
}

}  // namespace bonetrack
