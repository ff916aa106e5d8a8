#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace bonetrack {

// The value that has this share, from 0 to below 1, of the others under it. Nothing for no values.
inline std::optional<double> Quantile(std::vector<double> values, double share) {
  if (values.empty()) return std::nullopt;
  const auto at = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, at);
  return *at;
}

// The upper one of an even number.
inline std::optional<double> Median(std::vector<double> values) { return Quantile(std::move(values), 0.5); }

}  // namespace bonetrack
