#include "io/bones/mesh_corners.h"

#include <fmt/core.h>

#include <map>

#include "core/error.h"
#include "core/limits.h"

namespace bonetrack {

Mesh MeshOfCorners(std::span<const Corner> corners, const std::filesystem::path& path) {
  if (corners.empty()) throw FileError(path, "has no triangles; export the mesh again");
  Mesh mesh;
  mesh.triangles.resize(corners.size() / 3);
  std::map<Corner, int> indices;
  for (size_t i = 0; i < corners.size(); ++i) {
    const Vec3 vertex = Eigen::Vector3f(corners[i].data()).cast<double>();
    if (!vertex.allFinite())
      throw FileError(path, "has a vertex that is not a number; export the mesh again");
    const auto [entry, is_new] = indices.emplace(corners[i], static_cast<int>(mesh.vertices.size()));
    if (is_new) mesh.vertices.push_back(vertex);
    mesh.triangles[i / 3][i % 3] = entry->second;
  }
  return mesh;
}

void AddFan(std::span<const size_t> polygon, std::vector<size_t>& triangles) {
  for (size_t last = 2; last < polygon.size(); ++last)
    triangles.insert(triangles.end(), {polygon[0], polygon[last - 1], polygon[last]});
}

Mesh MeshOfIndices(std::span<const Corner> vertices, std::span<const size_t> triangles,
                   const std::filesystem::path& path) {
  if (triangles.size() / 3 > kMaxTriangles)
    throw FileError(path, fmt::format("has over {} triangles; decimate the mesh", kMaxTriangles));
  std::vector<Corner> corners;
  corners.reserve(triangles.size());
  for (const size_t index : triangles) {
    if (index >= vertices.size()) {
      throw FileError(
          path,
          fmt::format("has a face with a corner that is not among its {} vertices; export the mesh again",
                      vertices.size()));
    }
    corners.push_back(vertices[index]);
  }
  return MeshOfCorners(corners, path);
}

}  // namespace bonetrack
