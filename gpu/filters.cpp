#include "gpu/filters.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr Kernel kSobel = {"classic", "sobel"};
constexpr Kernel kContrast = {"classic", "contrast"};
constexpr Kernel kBlur = {"classic", "blur"};
constexpr Kernel kResample = {"classic", "resample"};
constexpr int kRun = 4;  // as in kernels/classic.cl

int BlurReach(double radius) { return static_cast<int>(3 * radius); }

struct ReachOfFilter {
  int operator()(const SobelFilter& /*filter*/) const { return 1; }
  int operator()(const ContrastFilter& /*filter*/) const { return 1; }
  int operator()(const GaussianFilter& filter) const { return BlurReach(filter.radius); }
  int operator()(const SharpenFilter& filter) const { return BlurReach(filter.radius); }
};

// Each filter reads the current plane and writes the next, in a ring.
struct FilterRunner {
  Device& device;
  const Memory& views;
  const Memory& planes;
  int plane_size;
  std::array<int, 3> size;  // the largest width and height, and the number of views
  int plane = 0;

  int Offset(int ahead) const { return (plane + ahead) % kFilterPlanes * plane_size; }
  std::array<int, 3> Items() const { return {size[0], (size[1] + kRun - 1) / kRun, size[2]}; }

  void Pointwise(const Kernel& kernel, double first, double second) const {
    device.Launch(
        kernel, Items(),
        {views, planes, Offset(0), Offset(1), static_cast<float>(first), static_cast<float>(second)}, kRun);
  }
  void Blur(double radius, double blur_gain, double image_gain) const {
    const int reach = BlurReach(radius);
    const auto variance = static_cast<float>(radius);
    device.Launch(kBlur, Items(),
                  {views, planes, Offset(0), Offset(2), 0, reach, variance, Offset(0), 1.0F, 0.0F, 1e6F},
                  kRun * (reach + 1));
    device.Launch(kBlur, Items(),
                  {views, planes, Offset(2), Offset(1), 1, reach, variance, Offset(0),
                   static_cast<float>(blur_gain), static_cast<float>(image_gain), 1.0F},
                  kRun * (reach + 1));
  }

  void operator()(const SobelFilter& f) const {
    Pointwise(kSobel, f.blend < 0.5 ? f.scale : 2 * (1 - f.blend) * f.scale, std::min(2 * f.blend, 1.0));
  }
  void operator()(const ContrastFilter& f) const { Pointwise(kContrast, f.alpha, f.beta); }
  void operator()(const GaussianFilter& f) const { Blur(f.radius, 1, 0); }
  void operator()(const SharpenFilter& f) const {
    Blur(f.radius, -std::max(f.contrast, 1.0), 1 + std::max(f.contrast, 1.0));
  }

  int Run(std::span<const Filter> chain) {
    for (const Filter& filter : chain) {
      if (!filter.enabled) continue;
      std::visit(*this, filter.kind);
      plane = (plane + 1) % kFilterPlanes;
    }
    return plane;
  }
};

}  // namespace

int FilterReach(std::span<const Filter> chain) {
  int reach = 0;
  for (const Filter& filter : chain) reach += filter.enabled ? std::visit(ReachOfFilter(), filter.kind) : 0;
  return reach;
}

int ApplyFilters(const DrrBatch& batch, std::span<const Filter> chain) {
  return FilterRunner{batch.device(),
                      batch.device_views(),
                      batch.planes(),
                      batch.plane_size(),
                      {batch.widest(), batch.tallest(), batch.size()}}
      .Run(chain);
}

void UploadRadiograph(Device& device, const Radiograph& image, DeviceRadiograph& to) {
  device.Upload(to.pixels, image.pixels);
  to.width = image.width;
  to.height = image.height;
}

void FilteredRadiograph::Draw(Device& device, const DeviceRadiograph& image, const Camera& camera,
                              const Camera& view, std::span<const Filter> chain) {
  const int plane_size = view.width * view.height;
  const Eigen::Matrix3f map = (camera.intrinsics * view.intrinsics.inverse()).cast<float>();
  device.Upload(view_, std::array{View{.window = {0, 0, view.width, view.height}}});
  device.Reserve(planes_, sizeof(float) * plane_size * kFilterPlanes);
  device.Launch(kResample, {view.width, view.height, 1},
                {image.pixels, std::array{image.width, image.height}, std::array{map(0, 2), map(1, 2)},
                 std::array{map(0, 0), map(1, 1)}, std::array{view.width, view.height}, planes_});
  offset_ =
      plane_size * FilterRunner{device, view_, planes_, plane_size, {view.width, view.height, 1}}.Run(chain);
}

}  // namespace bonetrack
