#pragma once

#include <filesystem>
#include <string>

#include "core/scan.h"

namespace bonetrack {

// The slices under a folder, or the series to which one slice belongs, stacked by position. `series` is a
// series number or UID; it may be empty where there is only one.
Scan ReadDicomSeries(const std::filesystem::path& path, const std::string& series);

}  // namespace bonetrack
