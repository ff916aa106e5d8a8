#include "tests/support/scenes.h"
#include "tracking/adjust/timing_scan.h"
#include "tracking/adjust/trajectory.h"

namespace bonetrack {
namespace {

constexpr int kKnots = 60;
constexpr double kNoise = 0.05;

Pose Swing(double time) {
  return MotionAbout(Vec3::Zero(), Vec3(0.3 * std::sin(time / 9), 0, 0.2 * std::cos(time / 7)),
                     Vec3(10 * std::sin(time / 8), time, 0));
}

// Two views a frame, the second half a frame late, each with noise.
Trajectory FittedTo(const std::function<Pose(double)>& truth) {
  Random random(3);
  const Vec6 deviations = (Vec6() << Vec3::Constant(kNoise), Vec3::Constant(kNoise / 20)).finished();
  std::vector<Pose> knots;
  std::vector<Observation> observations;
  for (int half = 0; half < 2 * kKnots - 1; ++half) {
    const Vec6 error = deviations.cwiseProduct(Vec6::NullaryExpr([&] { return random.Normal(); }));
    observations.push_back({.time = half / 2.0,
                            .pose = Moved(truth(half / 2.0), Vec3::Zero(), error),
                            .hessian = deviations.array().pow(-2).matrix().asDiagonal()});
    if (half % 2 == 0) knots.push_back(observations.back().pose);
  }
  Trajectory trajectory(knots, 0, 1, Vec3::Zero());
  trajectory.Fit(observations);
  return trajectory;
}

TEST(Trajectories, AverageNoiseAwayAndKnowWhatIsLeft) {
  const Trajectory trajectory = FittedTo(Swing);
  ASSERT_EQ(trajectory.covariances().size(), kKnots);
  double square = 0;
  double claimed = 0;
  for (int i = 0; i < kKnots; ++i) {
    square += (trajectory.knot(i).translation() - Swing(i).translation()).squaredNorm() / (3 * kKnots);
    claimed += trajectory.covariances()[i].topLeftCorner<3, 3>().trace() / (3 * kKnots);
  }
  EXPECT_LT(std::sqrt(square), 0.5 * kNoise);
  EXPECT_NEAR(std::sqrt(square / claimed), 1, 0.3);
}

TEST(Trajectories, KeepAnImpact) {
  const auto jolted = [](double time) {
    return Pose(Eigen::Translation3d(0, 0, 2 * std::exp(-std::pow((time - 30) / 1.5, 2))) * Swing(time));
  };
  const Trajectory trajectory = FittedTo(jolted);
  for (int i = 26; i < 35; ++i)
    EXPECT_NEAR(trajectory.knot(i).translation().z(), jolted(i).translation().z(), 3 * kNoise) << i;
}

std::optional<Timing> ScanWith(const std::function<double(int)>& time_of, double offset = 0) {
  Random random(4);
  const auto arcs = [&](double time) {
    return Eigen::Array2d(9 * std::sin(time / 5) + 0.02 * random.Normal(), 7 * std::cos(time / 4));
  };
  const CameraCorrection none;
  ArcsByImage reference;
  ArcsByImage own;
  for (int image = 0; image < 30; ++image) {
    reference[image] = arcs(image);
    own[image] = arcs(time_of(image)) + offset;
  }
  return ScanTiming(
      {.reference = reference, .own = own, .current = none, .tolerance = 0.1, .most_delay_frames = 8});
}

TEST(TimingScans, FindAnyDelayWithinAnEighthOfAFrameAndNoneWhereThereIsNone) {
  EXPECT_FALSE(ScanWith([](int image) { return image; }));
  for (const double delay : {-5.0, -0.5, 1.3, 6.75}) {
    const Timing timing = ScanWith([&](int image) { return image + delay; }).value();
    EXPECT_NEAR(timing.delay_frames, delay, 0.125);
    EXPECT_THAT(timing.jumps, testing::IsEmpty());
  }
}

TEST(TimingScans, FindADroppedFrameThoughOneBoneIsLostWithIt) {
  const CameraCorrection none;
  ArcsByImage reference;
  ArcsByImage own;
  const auto arcs = [](double time) { return Eigen::Array3d(time, 8 * std::sin(time / 8), -time); };
  for (int image = 0; image < 24; ++image) {
    reference[image] = arcs(image);
    own[image] = image < 17 ? arcs(image) : arcs(image + 1) + Eigen::Array3d(0, 0, 30);
  }
  const TimingScan scan = {
      .reference = reference, .own = own, .current = none, .tolerance = 0.1, .most_delay_frames = 8};
  EXPECT_THAT(ScanTiming(scan).value().jumps, testing::ElementsAre(DelayJump{17, 1}));
}

TEST(TimingScans, TellADroppedFrameFromATilt) {
  EXPECT_THAT(ScanWith([](int image) { return image + (image >= 17 ? 1 : 0); }).value().jumps,
              testing::ElementsAre(DelayJump{17, 1}));
  const Timing tilted = ScanWith([](int image) { return image; }, 2).value();
  EXPECT_EQ(tilted.delay_frames, 0);
  EXPECT_NEAR(tilted.arc_offset, 2, 0.05);
}

}  // namespace
}  // namespace bonetrack
