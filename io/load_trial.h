#pragma once

#include <filesystem>

#include "core/trial.h"

namespace bonetrack {

// Reads a .cfg file with its cameras and bones, and lists the frames. Show Trial::warnings to the user.
Trial LoadTrial(const std::filesystem::path& path);

}  // namespace bonetrack
