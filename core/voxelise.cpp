#include "core/voxelise.h"

#include <algorithm>

#include "core/error.h"
#include "core/mesh_distance.h"

namespace bonetrack {

Volume Voxelise(const Mesh& mesh) {
  constexpr int kLongestSide = 160;  // voxels; partial filling places the surface far finer than that
  constexpr int kMargin = 3;
  Box3 box;
  for (const Vec3& vertex : mesh.vertices) box.extend(vertex);
  const double voxel = box.sizes().maxCoeff() / kLongestSide;
  if (!(voxel > 0) || !std::isfinite(voxel)) throw Error("the mesh has no size");
  const Index3 size = (box.sizes().array() / voxel).ceil().cast<int>() + 2 * kMargin;
  Volume volume = {
      .columns = size.x(),
      .rows = size.y(),
      .pages = size.z(),
      .voxel_size = Vec3::Constant(voxel),
      .origin = Vec3(box.min().x(), box.min().y(), box.max().z()) - kMargin * voxel * Vec3(1, 1, -1)};
  Mesh in_voxels = mesh;
  const Eigen::Affine3d index_from_bone = volume.BoneFromIndex().inverse();
  for (Vec3& vertex : in_voxels.vertices) vertex = index_from_bone * vertex;
  for (const float distance : SampleMeshDistance(in_voxels, size).distances) {
    volume.values.push_back(static_cast<uint16_t>(65535 * std::clamp(0.5F - distance, 0.0F, 1.0F)));
  }
  if (volume.values.empty() || std::ranges::max(volume.values) == 0) throw Error("the mesh encloses nothing");
  return volume;
}

}  // namespace bonetrack
