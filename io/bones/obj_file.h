#pragma once

#include <filesystem>
#include <string_view>

#include "core/mesh.h"

namespace bonetrack {

// The faces of a Wavefront OBJ file, all its objects together. `path` only names the text in messages.
Mesh ParseObj(std::string_view text, const std::filesystem::path& path);

}  // namespace bonetrack
