#include "gpu/self_test.h"

#include <fmt/core.h>

#include <cmath>

#include "core/error.h"
#include "gpu/drr.h"

namespace bonetrack {

void SelfTest(const std::shared_ptr<Device>& device) {
  // Density rises along x, so that a sampler which does not interpolate fails too.
  constexpr int kSide = 6;
  Volume block = {.columns = kSide, .rows = kSide, .pages = kSide, .full_scale = 255};
  for (int i = 0; i < kSide * kSide * kSide; ++i) block.values.push_back(40 * (i % kSide + 1));
  Camera camera = {.width = 12, .height = 12};
  camera.intrinsics << 1000, 0, 5, 0, 1000, 5, 0, 0, 1;
  const Pose pose(Eigen::Translation3d(-3, -3, 1003));
  DrrBatch batch(device);
  const FloatImage drr =
      RenderWhole(batch, DeviceVolume(*device, MakeDensity(block)), {.step = 0.5}, camera, pose);
  const double expected = kSide * 40 * 3.5 / 255;
  if (!(std::abs(drr(5, 5) - expected) < 0.01 * expected) || drr(0, 0) != 0) {
    throw DeviceError(
        fmt::format("{} failed its self-test: a ray gave {:.4} instead of {:.4}. Update the driver, or "
                    "choose another device",
                    device->info().name, drr(5, 5), expected));
  }
}

}  // namespace bonetrack
