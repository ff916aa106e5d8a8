#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace bonetrack {

// The upper one of an even number. Nothing for no values.
inline std::optional<double> Median(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace bonetrack
