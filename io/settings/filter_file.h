#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/filters.h"

namespace bonetrack {

// A .vie file.
CameraFilters ReadFilters(const std::filesystem::path& path);
// `path` only names the text in messages.
CameraFilters ParseFilters(std::string_view text, const std::filesystem::path& path);

// The format cannot mark a filter as disabled, so disabled filters are left out.
std::string FormatFilters(const CameraFilters& filters);
void WriteFilters(const std::filesystem::path& path, const CameraFilters& filters);

}  // namespace bonetrack
