#include "core/fit.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace bonetrack {
namespace {

constexpr std::array<std::string_view, 4> kStatusNames = {"ok", "doubtful", "lost", "out_of_view"};

}  // namespace

std::string_view StatusName(FitStatus status) { return kStatusNames.at(static_cast<size_t>(status)); }

std::optional<FitStatus> StatusFromName(std::string_view name) {
  for (size_t i = 0; i < kStatusNames.size(); ++i) {
    if (kStatusNames[i] == name) return static_cast<FitStatus>(i);
  }
  return std::nullopt;
}

std::optional<double> Fit::Cost() const {
  if (camera_costs.empty()) return std::nullopt;
  return std::accumulate(camera_costs.begin(), camera_costs.end(), 0.0);
}

void SortFits(std::vector<Fit>& fits) {
 std::ranges::sort(fits, {}, [](const Fit& fit) { return std::pair(fit.frame, fit.bone); });
}

std::string FramesWithStatus(std::span<const Fit> fits, int bone, FitStatus status) {
  std::vector<std::pair<int, int>> runs;
  for (const Fit& fit : fits) {
    if (fit.bone != bone || fit.status != status) continue;
    if (runs.empty() || runs.back().second + 1 != fit.frame) runs.emplace_back(fit.frame, fit.frame);
    runs.back().second = fit.frame;
  }
  std::string text;
  for (const auto& [first, last] : runs) {
    text += (text.empty() ? "" : ", ") + std::to_string(first) + (last > first ? "-" + std::to_string(last) : "");
  }
  return text;
}

}  // namespace bonetrack
