#include "tracking/search/contact.h"

#include <algorithm>

namespace bonetrack {
namespace {

std::vector<Placed> Obstacles(Scene& scene, const Placed& bone, std::span<const Placed> others) {
  std::vector<Placed> obstacles;
  for (const Placed& other : others) {
    if (other.bone != bone.bone &&
        !scene.OverlapOf(bone.bone, bone.lab_from_bone, other.bone, other.lab_from_bone).same_matter) {
      obstacles.push_back(other);
    }
  }
  return obstacles;
}

// Calls visit(bone-frame point, sample) for the surface points that are within `reach` of the other bone.
template <typename Visit>
void ForEachClosePoint(const DistanceField& own, const Pose& other_from_own, const DistanceField& other,
                       double reach, Visit visit) {
  constexpr size_t kMostPoints = 8000;
  const Box3 within_reach(other.bounds().min().array() - reach, other.bounds().max().array() + reach);
  if (!own.bounds().transformed(other_from_own).intersects(within_reach)) return;
  for (const Vec3& point : std::span(own.points()).first(std::min(kMostPoints, own.points().size()))) {
    const Vec3 there = other_from_own * point;
    if (!within_reach.contains(there)) continue;
    if (const DistanceField::Sample sample = other.At(there); sample.distance < reach) visit(point, sample);
  }
}

}  // namespace

std::vector<Touch> FindTouches(Scene& scene, const Placed& bone, std::span<const Placed> others,
                               double reach) {
  std::vector<Touch> touches;
  const Vec3& centroid = scene.Shape(bone.bone).centroid;
  for (const Placed& other : Obstacles(scene, bone, others)) {
    ForEachClosePoint(
        scene.Field(bone.bone), other.lab_from_bone.inverse() * bone.lab_from_bone, scene.Field(other.bone),
        reach, [&](const Vec3& point, const DistanceField::Sample& sample) {
          const Vec3 normal = other.lab_from_bone.linear() * sample.gradient;
          const Vec3 arm = bone.lab_from_bone.linear() * (point - centroid);
          touches.push_back({(Vec6() << normal, arm.cross(normal)).finished(), sample.distance, other.bone});
        });
  }
  return touches;
}

std::vector<double> Penetrations(Scene& scene, const Placed& bone, std::span<const Pose> poses,
                                 std::span<const Placed> others) {
  std::vector<double> depths(poses.size());
  for (const Placed& other : Obstacles(scene, bone, others)) {
    for (size_t i = 0; i < poses.size(); ++i) {
      ForEachClosePoint(scene.Field(bone.bone), other.lab_from_bone.inverse() * poses[i],
                        scene.Field(other.bone), 0, [&](const Vec3&, const DistanceField::Sample& sample) {
                          depths[i] = std::max(depths[i], -sample.distance);
                        });
    }
  }
  return depths;
}

std::optional<double> ClosestGap(Scene& scene, const Placed& bone, std::span<const Placed> others) {
  std::optional<double> closest;
  for (const Placed& other : Obstacles(scene, bone, others)) {
    const double gap = ClosestDistance(scene.Field(bone.bone), bone.lab_from_bone, scene.Field(other.bone),
                                       other.lab_from_bone);
    closest = std::min(closest.value_or(gap), gap);
  }
  return closest;
}

}  // namespace bonetrack
