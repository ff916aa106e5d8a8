#include "tracking/quality/rivals.h"

#include <algorithm>

#include "tracking/quality/judge.h"
#include "tracking/quality/notes.h"

namespace bonetrack {
namespace {

// Leaves each bone's best few at their minima of the likelihood. Those that `same` matches drop out.
template <typename Same>
void KnockOut(Scene& scene, std::vector<Hypothesis>& crowd, std::span<const Sighted> neighbours, Same same,
              const std::stop_token& stop) {
  constexpr std::array<KnockOutRound, 4> kRounds = {{{.steps = 6, .survivors = 8},
                                                     {.steps = 8, .survivors = 4},
                                                     {.stage = Stage::kMiddle, .steps = 8, .survivors = 2},
                                                     {.stage = Stage::kFine, .steps = 6, .survivors = 2}}};
  for (const KnockOutRound& round : kRounds) {
    Descent descent = {.stage = round.stage, .limits = {.most_steps = round.steps}};
    if (round.stage != Stage::kCoarse) descent.neighbours = neighbours;
    if (round.stage == Stage::kFine) descent.loss = Loss::kLikelihood;
    Descend(scene, crowd, descent, stop);
    std::erase_if(crowd, same);
    KeepBest(scene, crowd, {.count = round.survivors, .stage = round.stage});
  }
}

// A wrong pose matches some of a bone's edges well and others not at all, so an uneven match must win by
// more.
double WinningFactor(const QualityOptions& options, const Match& match) {
  double evenness = 1;
  for (const ViewCost& view : match.views) {
    if (view.seen >= options.least_seen_share) evenness = std::min(evenness, view.evenness);
  }
  const double share = (options.even_match - evenness) / (options.even_match - options.uneven_match);
  return std::lerp(options.distinct_evidence_factor, options.uneven_evidence_factor,
                   std::clamp(share, 0.0, 1.0));
}

double RivalDistance(Scene& scene, int bone) {
  return scene.options().quality.rival_pixels * scene.Pixel(bone, Stage::kMiddle);
}

// A rival that was slid along a camera's ray casts the winner's shadow there. Free of the other cameras, it
// fits a little better even when the winner is right.
bool CameraPrefers(Scene& scene, size_t camera, const Hypothesis& rival, const Hypothesis& winner) {
  const QualityOptions& options = scene.options().quality;
  const ViewCost& view = winner.match.views[camera];
  if (view.seen < options.least_seen_share) return false;
  Hypothesis alone = StartAt(winner, winner.lab_from_bone);
  alone.match.views.resize(winner.match.views.size());
  alone.match.views[camera] = view;
  const bool same_shadow =
      ShadowDistance(scene, alone, rival.lab_from_bone) < RivalDistance(scene, winner.bone);
  return rival.match.views[camera].evidence >
         (same_shadow ? options.blame_evidence_factor : 1) * view.evidence;
}

// Where one camera matches and another does not, the search may have ended at the wrong depth in the first.
std::vector<Pose> OtherDepths(Scene& scene, const FrameFit& fit) {
  if (!PoorCamera(scene, fit.match, {})) return {};
  const auto best = std::ranges::max_element(fit.match.views, {}, &ViewCost::evidence);
  return AlongRay(scene, fit, static_cast<int>(best - fit.match.views.begin()));
}

}  // namespace

Contest Decide(Scene& scene, const FrameFit& fit, std::span<const Hypothesis> rivals) {
  const QualityOptions& options = scene.options().quality;
  std::vector<const Hypothesis*> field = {&fit};
  for (const Hypothesis& rival : rivals) field.push_back(&rival);
  Contest contest;
  if (!rivals.empty() &&
      rivals.front().match.Evidence() > options.blame_evidence_factor * fit.match.Evidence()) {
    std::swap(field[0], field[1]);
    contest.better = rivals.front().lab_from_bone;
  }
  const Match& winner = field.front()->match;
  for (const Hypothesis* other : std::span(field).subspan(1)) {
    if (winner.Evidence() < WinningFactor(options, winner) * other->match.Evidence()) {
      const bool weak =
          winner.SeenCorrelation(options.least_seen_share) < scene.options().search.chance_correlation;
      contest.doubt = weak ? notes::kWeak : notes::kRivalled;
      break;
    }
    for (size_t camera = 0; camera < winner.views.size(); ++camera) {
      if (CameraPrefers(scene, camera, *other, *field.front())) contest.doubt = notes::kOneCameraMisfits;
    }
  }
  return contest;
}

std::vector<Contest> Challenge(Scene& scene, std::span<const FrameFit> fits,
                               std::span<const Sighted> neighbours, const std::stop_token& stop) {
  std::vector<Hypothesis> crowd;
  for (const FrameFit& fit : fits) {
    for (const Pose& pose : LookAlikes(scene.Shape(fit.bone), fit.lab_from_bone))
      crowd.push_back(StartAt(fit, pose));
    for (const Pose& pose : OtherDepths(scene, fit)) crowd.push_back(StartAt(fit, pose));
    for (const Pose& pose : fit.rivals) crowd.push_back(StartAt(fit, pose));
  }
  const auto same = [&](const Hypothesis& rival) {
    return ShadowDistance(scene, *std::ranges::find(fits, rival.bone, &FrameFit::bone), rival.lab_from_bone) <
           RivalDistance(scene, rival.bone);
  };
  KnockOut(scene, crowd, neighbours, same, stop);
  std::vector<Contest> contests;
  contests.reserve(fits.size());
  for (const FrameFit& fit : fits) contests.push_back(Decide(scene, fit, OfBone(crowd, fit.bone)));
  return contests;
}

double BestEvidence(Scene& scene, std::vector<Hypothesis> starts, std::span<const Sighted> neighbours,
                    const std::stop_token& stop) {
  KnockOut(scene, starts, neighbours, [](const Hypothesis&) { return false; }, stop);
  return starts.front().match.Evidence();
}

}  // namespace bonetrack
