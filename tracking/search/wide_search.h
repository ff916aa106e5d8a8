#pragma once

#include "tracking/search/descent.h"

namespace bonetrack {

// Where to look for one bone in one frame.
struct BoneStarts {
  int bone = 0;
  std::vector<Pose> poses;  // at least one
  Vec6 velocity = Vec6::Zero();
  // The coarse cost that the bone had in the frame next to this one. Without it, or if the poses lead to
  // something much worse, the search widens.
  std::optional<double> usual_cost;
  std::vector<Pose> spare_poses;  // which then join in
};

// The hypotheses of one bone, among those that KeepBest sorted.
std::span<Hypothesis> OfBone(std::vector<Hypothesis>& sorted, int bone);

// Descends on coarse pixels from scattered starts until several agree on the best. `found` holds the minima
// so far, at least one for each bone, as KeepBest leaves them.
void SearchWidely(Scene& scene, int frame, std::vector<const BoneStarts*> bones, uint64_t seed,
                  std::vector<Hypothesis>& found, const std::stop_token& stop);

// Poses that cast much the same shadows: a shaft rolled, end over end, or slid along itself.
std::vector<Pose> LookAlikes(const BoneShape& shape, const Pose& pose);

// Poses that cast the same shadow in one camera: the bone slid along that camera's ray.
std::vector<Pose> AlongRay(Scene& scene, const Placed& placed, int camera);

// A round of a knock-out: all descend so many steps, and each bone's best go on.
struct KnockOutRound {
  Stage stage = Stage::kCoarse;
  int steps = 0;
  size_t survivors = 0;
};

}  // namespace bonetrack
