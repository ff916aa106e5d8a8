#include "core/surface.h"

#include "core/mask.h"

namespace bonetrack {
namespace {

// Taubin's smoothing: a step towards the neighbours' mean, then a slightly longer one back, which takes out
// the voxels' steps without shrinking the bone. VTK 9.1's windowed sinc filter rescales the whole mesh a
// little, and at the ends of a long bone that is a good part of a voxel.
void SmoothSteps(Mesh& mesh) {
  constexpr int kRounds = 20;
  constexpr double kFarthest = 0.5;  // in voxels; keeps thin parts from collapsing
  const std::vector<Vec3> start = mesh.vertices;
  std::vector<int> neighbours(start.size());
  for (const auto& triangle : mesh.triangles) {
    for (const int corner : triangle) ++neighbours[corner];
  }
  std::vector<Vec3> sums;
  for (int pass = 0; pass < 2 * kRounds; ++pass) {
    sums.assign(start.size(), Vec3::Zero());
    // On a closed surface, each neighbour follows a vertex in exactly one triangle.
    for (const auto& triangle : mesh.triangles) {
      for (int i = 0; i < 3; ++i) sums[triangle[i]] += mesh.vertices[triangle[(i + 1) % 3]];
    }
    const double step = pass % 2 == 0 ? 0.64 : -0.65;
    for (size_t i = 0; i < start.size(); ++i) {
      if (neighbours[i] > 0) mesh.vertices[i] += step * (sums[i] / neighbours[i] - mesh.vertices[i]);
    }
  }
  for (size_t i = 0; i < start.size(); ++i) {
    mesh.vertices[i] = start[i] + (mesh.vertices[i] - start[i]).cwiseMax(-kFarthest).cwiseMin(kFarthest);
  }
}

}  // namespace

Mesh ExtractSurface(const Volume& volume) {
  const Index3 size(volume.columns, volume.rows, volume.pages);
  const Grid padded{.size = size + Index3::Constant(2)};
  Mask mask{padded.size, std::vector<uint8_t>(padded.Count())};
  ForEachIndex(size, [&](const Index3& index) {
    mask.inside[padded.Offset(index + Index3::Ones())] =
        volume.values[volume.Index(index.x(), index.y(), index.z())] != 0;
  });
  Mesh mesh = MaskBoundary(FillCavities(std::move(mask)));
  SmoothSteps(mesh);
  const Eigen::Affine3d bone_from_index = volume.BoneFromIndex();
  for (Vec3& vertex : mesh.vertices) vertex = bone_from_index * (vertex - Vec3::Ones());
  return mesh;
}

Mesh BoneSurface(const Bone& bone) { return bone.mesh ? *bone.mesh : ExtractSurface(bone.volume); }

}  // namespace bonetrack
