#include "tests/support/scenes.h"
#include "tracking/cost/match.h"

namespace bonetrack {
namespace {

// Each row of both cameras' images slides along itself, as the calibration's skew then says.
Phantom SkewedPhantom() {
  constexpr double kSlide = 0.25;
  Phantom phantom = MakePhantom({.frames = 3, .width = 400, .height = 400, .noise = 0});
  for (int camera = 0; camera < 2; ++camera) {
    Mat3& intrinsics = phantom.trial.cameras[camera].intrinsics;
    intrinsics(0, 1) = kSlide * intrinsics(1, 1);
    AlterFrames(phantom.trial, camera, [middle = intrinsics(1, 2)](int, Radiograph& image) {
      const Radiograph plain = image;
      for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
          const double from = std::clamp(x - kSlide * (y - middle), 0.0, image.width - 1.001);
          const int left = static_cast<int>(from);
          image(x, y) = static_cast<uint16_t>(std::lerp(plain(left, y), plain(left + 1, y), from - left));
        }
      }
    });
  }
  return phantom;
}

class Objective : public testing::TestWithParam<std::tuple<Sampler, Loss>> {};

TEST_P(Objective, AllSixDerivativesAreThoseOfTheValue) {
  const auto [sampler, loss] = GetParam();
  const Phantom phantom = SkewedPhantom();
  Engine engine(OpenDevice({.sampler = sampler}), std::make_shared<Trial>(phantom.trial));
  Scene& scene = engine.scene();
  const Vec3& centroid = scene.Shape(0).centroid;
  const Sighted neighbour = {{1, *phantom.truth[1][0]}};
  // Each moves the shadows by about half a pixel.
  const Vec6 scales = (Vec6() << 0.2, 0.2, 0.2, 0.012, 0.03, 0.012).finished();
  for (int freedom = 0; freedom < 6; ++freedom) {
    const Vec6 unit = scales[freedom] * Vec6::Unit(freedom);
    const Pose pose = Moved(*phantom.truth[0][0], centroid, unit);
    std::vector<Probe> probes;
    for (const double step : {0.0, 0.25, -0.25})
      probes.push_back({{{0, Moved(pose, centroid, step * unit)}}, 0, loss});
    const std::vector<Match> matches = MatchProbes(scene, probes, {&neighbour, 1}, Wanted::kDerivatives);
    const double measured = (matches[1].value - matches[2].value) / 0.5;
    EXPECT_GT(measured, 0) << freedom;
    EXPECT_NEAR(matches[0].gradient.dot(unit) / measured, 1, 0.05) << freedom;
  }
}

INSTANTIATE_TEST_SUITE_P(Cost, Objective,
                         testing::Combine(testing::Values(Sampler::kImage, Sampler::kBuffer),
                                          testing::Values(Loss::kCorrelation, Loss::kLikelihood)));

TEST(Cost, EachViewOfABatchHasItsOwnFramePoseAndCamera) {
  const Phantom phantom = SmallPhantom({.frames = 3, .speed = 4});
  Engine engine(TestDevice(), std::make_shared<Trial>(phantom.trial));
  const Pose shift(Eigen::Translation3d(3, 4, 5));
  Camera moved = phantom.trial.cameras[1];
  moved.camera_from_lab = moved.camera_from_lab * shift.inverse();
  const std::vector<ViewQuery> queries = {
      {.placed = {0, *phantom.truth[0][0]}, .image = {0, 0}},
      {.placed = {0, *phantom.truth[0][2]}, .image = {1, 2}},
      {.placed = {0, shift * *phantom.truth[0][2]}, .image = {1, 2}, .camera = &moved},
      {.placed = {0, *phantom.truth[0][0]}, .image = {1, 2}}};
  const std::vector<ViewCost> costs = EvaluateViews(engine.scene(), queries, Wanted::kDerivatives);
  EXPECT_LT(costs.at(0).value, 0.3);
  EXPECT_LT(costs.at(1).value, 0.3);
  EXPECT_NEAR(costs.at(2).value, costs[1].value, 1e-3);
  EXPECT_TRUE(costs[2].hessian.isApprox(costs[1].hessian, 1e-2));
  EXPECT_GT(costs.at(3).value, 0.6);
}

}  // namespace
}  // namespace bonetrack
