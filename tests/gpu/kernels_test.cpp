#include "gpu/picture.h"
#include "tests/support/scenes.h"
#include "tracking/cost/match.h"

// Small enough for Oclgrind, and between them they launch every kernel.
namespace bonetrack {
namespace {

FloatImage Filtered(const Radiograph& image, const Filter& filter) {
  Device& device = *TestDevice();
  DeviceRadiograph uploaded;
  UploadRadiograph(device, image, uploaded);
  const Camera camera = {image.width, image.height};
  FilteredRadiograph filtered;
  filtered.Draw(device, uploaded, camera, camera, {&filter, 1});
  FloatImage result(image.width, image.height);
  device.Read(filtered.planes(), std::as_writable_bytes(std::span(result.pixels)),
              sizeof(float) * filtered.offset());
  return result;
}

TEST(Filters, FollowTheirFormulasOnASpot) {
  Radiograph spot(15, 13, 65535);
  spot(7, 6) = 65535 * 4 / 5;  // 0.2 on 0
  EXPECT_NEAR(Filtered(spot, {SobelFilter{0.25, 1.5}})(8, 6), 1.5 * 0.4, 1e-4);
  EXPECT_NEAR(Filtered(spot, {SobelFilter{0.25, 1.5}})(7, 6), 0.5 * 0.2, 1e-4);
  EXPECT_NEAR(Filtered(spot, {SobelFilter{0.75, 1}})(8, 7), 0.5 * std::hypot(0.2, 0.2), 1e-4);
  EXPECT_NEAR(Filtered(spot, {ContrastFilter{1.5, 1}})(7, 6), std::sqrt(0.2 / 9) * 0.2, 1e-4);
  const double total = 1 + 2 * (std::exp(-0.5) + std::exp(-2) + std::exp(-4.5));
  EXPECT_NEAR(Filtered(spot, {GaussianFilter{1}})(8, 6), 0.2 * std::exp(-0.5) / total / total, 1e-4);
  EXPECT_NEAR(Filtered(spot, {SharpenFilter{1, 2}})(7, 6), 0.2 + 2 * (0.2 - 0.2 / total / total), 1e-4);
}

class TinyScene : public testing::Test {
 protected:
  static Phantom Make() {
    Phantom phantom = MakePhantom({.frames = 1, .width = 70, .height = 90, .noise = 0});
    phantom.trial.render_width = phantom.trial.render_height = 50;
    return phantom;
  }

  Phantom phantom_ = Make();
  Engine engine_{TestDevice(), std::make_shared<Trial>(phantom_.trial)};
  Pose truth_ = *phantom_.truth[0][0];
};

TEST_F(TinyScene, ClassicCostsAreThoseOfTheComparedPictures) {
  const CostSettings ncc = {CostKind::kNcc, {2, {.renderer = {.sample_distance = 0.8}}}, 0.1};
  const Comparison pictures = engine_.Compare(0, 0, truth_, 1, ncc);
  std::vector<float> d;
  std::vector<float> r;
  for (size_t i = 0; i < pictures.drr.pixels.size(); ++i) {
    if (pictures.drr.pixels[i] == 0) continue;
    d.push_back(pictures.drr.pixels[i]);
    r.push_back(pictures.radiograph.pixels[i]);
  }
  const auto centred = [](const std::vector<float>& list) -> Eigen::VectorXf {
    const auto values = Eigen::ArrayXf::Map(list.data(), std::ssize(list));
    return values - values.mean();
  };
  EXPECT_NEAR(engine_.Score(0, 0, {&truth_, 1}, ncc)[0][1],
              1 - centred(d).normalized().dot(centred(r).normalized()), 1e-3);
  EXPECT_NEAR(engine_.Score(0, 0, {&truth_, 1}, {CostKind::kSad, ncc.filters, 0.1})[0][1],
              (centred(d) - centred(r)).lpNorm<1>(), 1e-2);
}

TEST_F(TinyScene, TheGradientCostHasOneValueWithAndWithoutItsDerivatives) {
  const Vec3 offset(0.5, -0.4, 0.3);
  const Probe probe = {{{0, Eigen::Translation3d(offset) * truth_}}};
  const Sighted neighbour = {{1, *phantom_.truth[1][0]}};
  const Match match =
      MatchProbes(engine_.scene(), {&probe, 1}, {&neighbour, 1}, Wanted::kDerivatives).front();
  EXPECT_GT(match.gradient.head<3>().dot(offset), 0);
  EXPECT_LT(match.value, 0.7);
  EXPECT_NEAR(MatchProbes(engine_.scene(), {&probe, 1}, {&neighbour, 1}, Wanted::kValue).front().value,
              match.value, 1e-4);
}

TEST_F(TinyScene, ThePictureHasTheBonesOutline) {
  const Camera& camera = phantom_.trial.cameras[0];
  DeviceRadiograph radiograph;
  UploadRadiograph(*TestDevice(), phantom_.trial.videos[0]->Read(0), radiograph);
  const PictureLayer layer = {&engine_.scene().ClassicVolume(0), {.step = 2}, truth_, {255, 0, 0}, 0.01F};
  Picture picture(TestDevice());
  picture.Draw(radiograph, camera, camera, {&layer, 1}, {});
  std::vector<std::array<uint8_t, 4>> pixels(70 * 90);
  TestDevice()->Download(picture.pixels(), pixels);
  EXPECT_THAT(std::ranges::count(pixels, std::array<uint8_t, 4>{255, 0, 0, 255}),
              testing::AllOf(testing::Gt(60), testing::Lt(250)));
}

}  // namespace
}  // namespace bonetrack
