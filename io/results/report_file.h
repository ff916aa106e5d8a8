#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/fit.h"
#include "core/trial.h"

namespace bonetrack {

// The CSV table of fits, one row each in the order given. It holds no poses.
std::string FormatReport(const Trial& trial, std::span<const Fit> fits);
void WriteReport(const std::filesystem::path& path, const Trial& trial, std::span<const Fit> fits);

// Fits without poses. Rows for bones or frames that the trial lacks are left out.
std::vector<Fit> ReadReport(const std::filesystem::path& path, const Trial& trial);
// `path` only names the text in messages.
std::vector<Fit> ParseReport(std::string_view text, const std::filesystem::path& path, const Trial& trial);

}  // namespace bonetrack
