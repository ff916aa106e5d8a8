#pragma once

#include <cmath>
#include <variant>
#include <vector>

namespace bonetrack {

// The settings of the classic cost. docs/formats.md gives each filter's formula.

struct SobelFilter {
  double blend = 0.5;
  double scale = 1;
  bool operator==(const SobelFilter&) const = default;
};

struct ContrastFilter {
  double alpha = 1;
  double beta = 1;
  bool operator==(const ContrastFilter&) const = default;
};

struct GaussianFilter {
  double radius = 1;  // a variance, in square pixels
  bool operator==(const GaussianFilter&) const = default;
};

struct SharpenFilter {
  double radius = 1;
  double contrast = 1;
  bool operator==(const SharpenFilter&) const = default;
};

struct Filter {
  std::variant<SobelFilter, ContrastFilter, GaussianFilter, SharpenFilter> kind;
  bool enabled = true;
  bool operator==(const Filter&) const = default;
};

// Slider positions from 0 to 1.
struct DrrSettings {
  double sample_distance = 0.62;
  double ray_intensity = 0.49;
  double cutoff = 0;

  double RayStep() const { return std::exp(7 * sample_distance - 5); }
  double Divisor() const { return std::exp(15 * ray_intensity - 5); }
  bool operator==(const DrrSettings&) const = default;
};

// One camera's settings: the content of a .vie file.
struct CameraFilters {
  std::vector<Filter> radiograph;
  DrrSettings renderer;
  std::vector<Filter> drr;
  bool operator==(const CameraFilters&) const = default;
};

// These throw Error for settings out of range.
void Validate(const std::vector<Filter>& chain);
void Validate(const DrrSettings& settings);
void Validate(const CameraFilters& filters);

}  // namespace bonetrack
