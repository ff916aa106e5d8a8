#include "tracking/quality/mirror.h"

#include "tracking/search/descent.h"

namespace bonetrack {

bool MirrorFitsBetter(Scene& scene, int frame, const Placed& fitted, const std::stop_token& stop) {
  const BoneShape& shape = scene.Shape(fitted.bone);
  const Vec3 centroid = fitted.lab_from_bone * shape.centroid;
  std::vector<Hypothesis> mirrored;
  // A pose may reflect as well as turn, so the same volume serves.
  const auto reflect_across = [&](const Vec3& normal) {
    Pose reflection(Mat3(Mat3::Identity() - 2 * normal * normal.transpose()));
    reflection.translation() = 2 * normal.dot(centroid) * normal;
    mirrored.push_back({{fitted.bone, reflection * fitted.lab_from_bone}});
  };
  for (const Camera& camera : scene.trial().cameras)
    reflect_across((centroid - camera.Source()).normalized());
  for (const int axis : {0, 1}) reflect_across(fitted.lab_from_bone.linear() * shape.axes.col(axis));
  Descend(scene, frame, mirrored, {.most_steps = 15, .tolerance = 0.15}, stop);
  KeepBest(scene, mirrored, 1, Stage::kCoarse, 1);
  mirrored.push_back({fitted});
  Descend(scene, frame, mirrored, {.stage = Stage::kMiddle, .most_steps = 8, .tolerance = 0.15}, stop);
  return mirrored[0].match.rank < 0.8 * mirrored[1].match.rank - 0.02;
}

}  // namespace bonetrack
