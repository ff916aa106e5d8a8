#pragma once

#include <filesystem>
#include <string_view>

#include "core/mesh.h"

namespace bonetrack {

// Binary or ASCII. Corners at the same place become one vertex.
Mesh ReadStl(const std::filesystem::path& path);
// `path` only names the bytes in messages.
Mesh ParseStl(std::string_view bytes, const std::filesystem::path& path);

// Binary.
void WriteStl(const std::filesystem::path& path, const Mesh& mesh);

}  // namespace bonetrack
