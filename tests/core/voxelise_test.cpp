#include "core/voxelise.h"

#include <numeric>

#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

double FilledVolume(const Mesh& mesh) {
  const Volume volume = Voxelise(mesh);
  return std::accumulate(volume.values.begin(), volume.values.end(), 0.0) / 65535 * volume.voxel_size.prod();
}

TEST(Voxelise, FillsASolidInTheMeshsOwnFrame) {
  const Mesh box = BoxMesh({-5, 10, 3}, {35, 22, 11});
  EXPECT_NEAR(FilledVolume(box), 40 * 12 * 8, 10);
  EXPECT_LT((Voxelise(box).OccupiedBox().center() - Vec3(15, 16, 7)).norm(), 0.15);
}

TEST(Voxelise, CopesWithAHoleAndWithReversedTriangles) {
  Mesh box = BoxMesh({0, 0, 0}, {40, 12, 8});
  box.triangles.pop_back();
  std::swap(box.triangles[8][0], box.triangles[8][1]);
  EXPECT_NEAR(FilledVolume(box), 40 * 12 * 8, 40);
}

}  // namespace
}  // namespace bonetrack
