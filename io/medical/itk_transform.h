#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/pose.h"

namespace bonetrack {

// One transform of a .tfm file.
struct TransformEntry {
  int line = 0;
  std::string type;
  std::optional<std::vector<double>> parameters;
  std::optional<std::vector<double>> fixed_parameters;
};

// What ITK takes it to mean. Throws FileError unless that is linear and three-dimensional.
Eigen::Affine3d TransformOfEntry(const std::filesystem::path& path, const TransformEntry& entry);

}  // namespace bonetrack
