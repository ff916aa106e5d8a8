#include "core/pose.h"

#include <gtest/gtest.h>

#include <random>

#include "core/camera.h"
#include "core/volume.h"

namespace bonetrack {

TEST(Pose, YawTurnsXTowardsY) {
  EXPECT_TRUE((PoseFromSixNumbers({1, 2, 3, 90, 0, 0}) * Vec3::UnitX()).isApprox(Vec3(1, 3, 3)));
}

TEST(Pose, RollIsAppliedBeforeYaw) {
  EXPECT_TRUE((PoseFromSixNumbers({0, 0, 0, 90, 0, 90}) * Vec3::UnitY()).isApprox(Vec3::UnitZ()));
}

TEST(Pose, SixNumbersRoundTripEvenAtGimbalLock) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> angle(-180, 180);
  for (int i = 0; i < 300; ++i) {
    const double pitch = i % 3 == 0 ? 90 : (i % 3 == 1 ? -90 : angle(random));
    const Pose pose = PoseFromSixNumbers({1, -2, 3, angle(random), pitch, angle(random)});
    EXPECT_TRUE(PoseFromSixNumbers(SixNumbersFromPose(pose)).isApprox(pose, 1e-7));
  }
}

TEST(Pose, ExtrapolationContinuesASteadyMotion) {
  const Vec3 pivot(5, 0, 0);
  const Pose step = MotionAbout(pivot, {0, 0, 0.2}, {0, 0, 1});
  EXPECT_TRUE(Interpolate(Pose::Identity(), step, 3, pivot).isApprox(step * step * step, 1e-12));
}

TEST(Camera, BinningPutsPixelCentresInTheMiddleOfTheirBlocks) {
  const Camera camera{.width = 101, .height = 60};
  const Camera binned = camera.Binned(4);
  EXPECT_EQ(binned.width, 25);
  EXPECT_TRUE(binned.Project({5.5, 9.5, 1}).isApprox(Vec2(1, 2)));
}

TEST(Camera, TriangulatesAPointFromItsShadows) {
  const std::vector<Camera> cameras = {{.camera_from_lab = PoseFromSixNumbers({0, 0, 900, 0, 0, 0})},
                                       {.camera_from_lab = PoseFromSixNumbers({0, 0, 900, 0, 70, 0})}};
  const Vec3 point(12, -30, 8);
  const std::vector<Vec2> pixels = {cameras[0].Project(point), cameras[1].Project(point)};
  EXPECT_TRUE(Triangulate(cameras, pixels, Vec3::Zero()).isApprox(point, 1e-6));
}

TEST(Volume, VoxelCentresFollowTheBoneFrame) {
  Volume volume{.columns = 3, .rows = 4, .pages = 5, .voxel_size = {1, 2, 3}};
  volume.values.resize(60);
  volume.values[volume.Index(2, 1, 3)] = 7;
  EXPECT_TRUE(volume.OccupiedPoints(10).at(0).isApprox(Vec3(2.5, 5, -10.5)));
  EXPECT_TRUE(volume.OccupiedBox().sizes().isApprox(Vec3(1, 2, 3)));
}

}  // namespace bonetrack
