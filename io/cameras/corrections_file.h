#pragma once

#include <filesystem>
#include <string_view>

#include "core/trial_corrections.h"

namespace bonetrack {

// The corrections of a rig, for the other trials that share its calibrations. docs/formats.md describes it.

// Leaves out dropped and repeated frames. Refuses to replace a file of another kind.
void WriteCorrections(const std::filesystem::path& path, const Trial& trial, const Corrections& corrections);
// Throws the FileError that WriteCorrections would for such a file. Call it before long work.
void RequireCorrectionsFileOrNone(const std::filesystem::path& path);

// One for each camera. Throws FileError for a file that was made for other calibrations.
Corrections ReadCorrections(const std::filesystem::path& path, const Trial& trial);
// `path` only names the text in messages.
Corrections ParseCorrections(std::string_view text, const std::filesystem::path& path, const Trial& trial);

}  // namespace bonetrack
