#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tracking/cost/match.h"

namespace bonetrack {

// Where two surfaces are close. After a small motion m of the bone, the gap is gap + direction . m.
struct Touch {
  Vec6 direction;
  double gap = 0;
  int other_bone = 0;
};

// In all of these, a volume that holds the bone's own matter is not an obstacle.

// The places where a bone is within `reach` of the others, or inside them.
std::vector<Touch> FindTouches(Scene& scene, const Placed& bone, std::span<const Placed> others,
                               double reach);

// For each pose, how deep the bone reaches into the others.
std::vector<double> Penetrations(Scene& scene, const Placed& bone, std::span<const Pose> poses,
                                 std::span<const Placed> others);

// To the nearest of the others, negative inside it.
std::optional<double> ClosestGap(Scene& scene, const Placed& bone, std::span<const Placed> others);

}  // namespace bonetrack
