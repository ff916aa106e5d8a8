#include "core/filters.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/limits.h"

namespace bonetrack {
namespace {

void RequireRange(std::string_view name, double value, double low, double high) {
  if (!(value >= low && value <= high)) {
    throw Error(fmt::format("{} is {}; choose a value from {} to {}", name, value, low, high));
  }
}

struct FilterRanges {
  static constexpr double kLargest = 1000;
  void operator()(const SobelFilter& f) const {
    RequireRange("the Sobel blend", f.blend, 0, kLargest);
    RequireRange("the Sobel scale", f.scale, 0, kLargest);
  }
  void operator()(const ContrastFilter& f) const {
    RequireRange("the contrast's alpha", f.alpha, 0, kLargest);
    RequireRange("the contrast's beta", f.beta, 0, kLargest);
  }
  void operator()(const GaussianFilter& f) const {
    RequireRange("the Gaussian radius", f.radius, 0, kMaxFilterRadius);
  }
  void operator()(const SharpenFilter& f) const {
    RequireRange("the sharpen radius", f.radius, 0, kMaxFilterRadius);
    RequireRange("the sharpen contrast", f.contrast, 0, kLargest);
  }
};

}  // namespace

void Validate(const std::vector<Filter>& chain) {
  RequireRange("the number of filters", static_cast<double>(chain.size()), 0, kMaxFilters);
  for (const Filter& filter : chain) std::visit(FilterRanges(), filter.kind);
}

void Validate(const DrrSettings& settings) {
  RequireRange("SampleDistance", settings.sample_distance, 0, 1);
  RequireRange("RayIntensity", settings.ray_intensity, 0, 1);
  RequireRange("Cutoff", settings.cutoff, 0, 1);
}

void Validate(const CameraFilters& filters) {
  Validate(filters.radiograph);
  Validate(filters.renderer);
  Validate(filters.drr);
}

}  // namespace bonetrack
