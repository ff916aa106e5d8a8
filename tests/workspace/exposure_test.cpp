#include "workspace/exposure.h"

#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

TEST(Exposure, APoseMovesAlongItsTrackByTheFractionOfTheDelay) {
  const Trial trial = MakePhantom({.frames = 5, .width = 32, .height = 32}).trial;
  const auto at = [](double x) { return Pose(Eigen::Translation3d(x, 0, 0)); };
  const PoseSeries track = {at(0), at(10), at(30), {}, at(70)};
  const auto x = [&](double delay, int frame) {
    return PoseAtExposure(trial, {.delay_frames = delay}, 0, frame, PosesOf(track)).translation().x();
  };
  EXPECT_EQ(x(1, 1), 10);
  EXPECT_NEAR(x(0.25, 1), 15, 1e-9);
  EXPECT_NEAR(x(0.75, 1), 7.5, 1e-9);
  EXPECT_NEAR(x(0.25, 2), 35, 1e-9) << "from the frame before, where the next has no pose";
  EXPECT_EQ(x(0.25, 4), 70);
}

}  // namespace
}  // namespace bonetrack
