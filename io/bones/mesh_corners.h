#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <vector>

#include "core/mesh.h"

namespace bonetrack {

// What the mesh formats share.

using Corner = std::array<float, 3>;

// Each three corners are a triangle. Corners at the same place become one vertex. `path` is for messages.
Mesh MeshOfCorners(std::span<const Corner> corners, const std::filesystem::path& path);

// Adds a polygon to `triangles`, as a fan round its first corner.
void AddFan(std::span<const size_t> polygon, std::vector<size_t>& triangles);
// Each three indices are a triangle. Vertices that none uses are left out.
Mesh MeshOfIndices(std::span<const Corner> vertices, std::span<const size_t> triangles,
                   const std::filesystem::path& path);

}  // namespace bonetrack
