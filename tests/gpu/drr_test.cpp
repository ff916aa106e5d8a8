#include "gpu/drr.h"

#include "core/scan.h"
#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

Camera SmallCamera() {
  Camera camera = {40, 28};
  camera.intrinsics << 400, 0, 21, 0, 420, 13, 0, 0, 1;
  camera.camera_from_lab.translation() = Vec3(0, 0, 300);
  return camera;
}

class Samplers : public testing::TestWithParam<Sampler> {
 protected:
  // The shape's centre is put at the lab's origin, turned.
  FloatImage Render(const Volume& volume, const Vec3& centre, DeviceOptions options = {}) {
    options.sampler = GetParam();
    const std::shared_ptr<Device> device = OpenDevice(options);
    DrrBatch batch(device);
    pose_ = MotionAbout(centre, Vec3(0.4, -0.7, 0.2), -centre);
    return RenderWhole(batch, DeviceVolume(*device, MakeDensity(volume)), {.step = 0.25}, SmallCamera(),
                       pose_);
  }

  Pose pose_;
};

// A Gaussian's line integral is sqrt(2 pi) sigma exp(-d^2 / 2 sigma^2) at a distance d.
TEST_P(Samplers, AGaussianBlobHasItsExactLineIntegrals) {
  constexpr double kSigma = 2.5;
  Volume volume = {.columns = 50, .rows = 44, .pages = 36, .voxel_size = {0.45, 0.5, 0.6}};
  const Vec3 centre = volume.BoneFromIndex() * Vec3(24.5, 21.5, 17.5);
  ForEachIndex(Index3(50, 44, 36), [&](const Index3& index) {
    volume.values.push_back(
        std::lround(65535 * std::exp(-(volume.BoneFromIndex() * index.cast<double>() - centre).squaredNorm() /
                                     (2 * kSigma * kSigma))));
  });
  const FloatImage image = Render(volume, centre);
  for (int i = 0; i < 40 * 28; ++i) {
    const double distance =
        SmallCamera().Source().cross(SmallCamera().RayDirection(Vec2(i % 40, i / 40)).normalized()).norm();
    ASSERT_NEAR(
        image.pixels[i],
        std::sqrt(2 * std::numbers::pi) * kSigma * std::exp(-distance * distance / (2 * kSigma * kSigma)),
        0.06)
        << i;
  }
}

TEST_P(Samplers, AFullBoxHasItsChordsAndNothingOutside) {
  const Volume volume = {.columns = 24,
                         .rows = 16,
                         .pages = 20,
                         .voxel_size = Vec3::Constant(0.5),
                         .values = std::vector<uint16_t>(24 * 16 * 20, 65535)};
  const Box3 box = volume.OccupiedBox();
  const FloatImage image = Render(volume, box.center());
  const auto chord = [&](int i, double margin) {
    const Eigen::Array3d from = pose_.inverse() * SmallCamera().Source();
    const Eigen::Array3d ray =
        pose_.linear().transpose() * SmallCamera().RayDirection(Vec2(i % 40, i / 40)).normalized();
    const Eigen::Array3d a = (box.min().array() - margin - from) / ray;
    const Eigen::Array3d b = (box.max().array() + margin - from) / ray;
    return std::max(0.0, a.max(b).minCoeff() - a.min(b).maxCoeff());
  };
  for (int i = 0; i < 40 * 28; ++i) {
    // Interpolation spreads each face over a voxel, which changes a chord only where it passes near an edge.
    constexpr double kSpread = 0.35;
    const bool near_edge = std::abs(chord(i, kSpread) + chord(i, -kSpread) - 2 * chord(i, 0)) > 1e-6;
    ASSERT_GT(image.pixels[i], chord(i, near_edge ? -kSpread : 0) - 0.15) << i;
    ASSERT_LT(image.pixels[i], chord(i, near_edge ? kSpread : 0) + 0.15) << i;
    ASSERT_TRUE(chord(i, 0.3) > 0 || image.pixels[i] == 0) << i;
  }
}

TEST_P(Samplers, WorkGroupsAndSplitLaunchesChangeNothing) {
  const Volume volume = {.columns = 6, .rows = 7, .pages = 8, .values = std::vector<uint16_t>(336, 40000)};
  const Vec3 centre = volume.OccupiedBox().center();
  const std::vector<float> plain = Render(volume, centre).pixels;
  EXPECT_EQ(Render(volume, centre, {.work_group_limit = 1}).pixels, plain);
  EXPECT_EQ(Render(volume, centre, {.launch_work_limit = 500}).pixels, plain);
  int refusals = 0;
  const auto refuse_groups = [&](std::string_view, size_t group) {
    return group > 1 && ++refusals > 0 ? -5 : 0;
  };
  EXPECT_EQ(Render(volume, centre, {.launch_fault = refuse_groups}).pixels, plain);
  EXPECT_GT(refusals, 0);
}

INSTANTIATE_TEST_SUITE_P(Drr, Samplers, testing::Values(Sampler::kImage, Sampler::kBuffer));

TEST(Device, AFailedLaunchIsReportedByName) {
  EXPECT_THAT([] { OpenDevice({.launch_fault = [](std::string_view, size_t) { return -5; }}); },
              Refuses("CL_OUT_OF_RESOURCES"));
  EXPECT_THAT([] { OpenDevice({.choice = "no such card"}); }, Refuses("Choose one of"));
}

}  // namespace
}  // namespace bonetrack
