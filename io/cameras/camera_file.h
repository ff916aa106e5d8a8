#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/camera.h"

namespace bonetrack {

// MayaCam 1.0, MayaCam 2.0 or VTK camera JSON, told apart by content. Adds to `warnings` if given.
Camera ReadCamera(const std::filesystem::path& path, std::vector<std::string>* warnings = nullptr);
// `path` only names the text in messages.
Camera ParseCamera(std::string_view text, const std::filesystem::path& path,
                   std::vector<std::string>* warnings = nullptr);

// As MayaCam 2.0.
void WriteCamera(const std::filesystem::path& path, const Camera& camera);

}  // namespace bonetrack
