#pragma once

#include <filesystem>
#include <string_view>

#include "core/mesh.h"

namespace bonetrack {

// The faces of a PLY file: text, or binary in either byte order. `path` only names the bytes in messages.
Mesh ParsePly(std::string_view bytes, const std::filesystem::path& path);

}  // namespace bonetrack
