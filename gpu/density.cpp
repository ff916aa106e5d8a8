#include "gpu/density.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace bonetrack {
namespace {

// Each new voxel covers `ratio` old ones.
Density CoarsenedAlong(const Density& old, int axis, double ratio) {
  Density result = {.size = old.size};
  const int inner = old.size[axis] - 2;
  result.size[axis] = static_cast<int>(std::ceil(inner / ratio)) + 2;
  result.values.resize(result.Index(0, 0, result.size[2]));
  Eigen::Affine3d old_from_new = Eigen::Affine3d::Identity();
  old_from_new(axis, axis) = ratio;
  old_from_new(axis, 3) = 0.5 - 0.5 * ratio;
  result.bone_from_index = old.bone_from_index * old_from_new;

  const size_t run = old.Index(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0);
  const size_t blocks = old.values.size() / (run * old.size[axis]);
  for (size_t block = 0; block < blocks; ++block) {
    for (int i = 0; i < inner; ++i) {
      const int target = static_cast<int>(i / ratio);
      const double share = std::min(1.0, (target + 1) * ratio - i);
      const auto here = static_cast<float>(share / ratio);
      const auto next = static_cast<float>((1 - share) / ratio);
      const float* from = &old.values[(block * old.size[axis] + i + 1) * run];
      float* to = &result.values[(block * result.size[axis] + target + 1) * run];
      for (size_t j = 0; j < run; ++j) {
        to[j] += here * from[j];
        to[j + run] += next * from[j];
      }
    }
  }
  return result;
}

}  // namespace

Density MakeDensity(const Volume& volume, double background) {
  const Box3 box = volume.OccupiedBox();
  Eigen::Vector3i first = Eigen::Vector3i::Zero();
  Eigen::Vector3i count = Eigen::Vector3i::Zero();
  if (!box.isEmpty()) {
    const Box3 indices = box.transformed(volume.BoneFromIndex().inverse());
    first = (indices.min().array() + 0.5).round().cast<int>();
    count = indices.sizes().array().round().cast<int>();
  }
  Density density = {
      .size = {count.x() + 2, count.y() + 2, count.z() + 2},
      .bone_from_index = volume.BoneFromIndex() * Eigen::Translation3d(first.cast<double>() - Vec3::Ones())};
  density.values.resize(density.Index(0, 0, density.size[2]));
  const auto offset = static_cast<float>(background);
  const float scale = 1.0F / static_cast<float>(volume.full_scale);
  for (int z = 0; z < count.z(); ++z) {
    for (int y = 0; y < count.y(); ++y) {
      const uint16_t* from = &volume.values[volume.Index(first.x(), first.y() + y, first.z() + z)];
      float* to = &density.values[density.Index(1, y + 1, z + 1)];
      for (int x = 0; x < count.x(); ++x)
        to[x] = from[x] == 0 ? 0 : (static_cast<float>(from[x]) - offset) * scale;
    }
  }
  return density;
}

Density Coarsened(const Density& density, double spacing) {
  std::optional<Density> result;
  for (int axis = 2; axis >= 0; --axis) {
    const double ratio = spacing / density.Spacing()[axis];
    if (ratio > 1.2) result = CoarsenedAlong(result ? *result : density, axis, ratio);
  }
  return result ? *std::move(result) : density;
}

}  // namespace bonetrack
