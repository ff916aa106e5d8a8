#pragma once

#include <filesystem>

#include "core/trial.h"

namespace bonetrack {

// Writes a trial that is held in memory, with 8-bit frames, into a folder. Returns the path of its .cfg file.
std::filesystem::path WriteTrial(const std::filesystem::path& folder, const Trial& trial);

}  // namespace bonetrack
