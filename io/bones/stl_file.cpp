#include "io/bones/stl_file.h"

#include <fmt/core.h>

#include <cstring>

#include "core/error.h"
#include "core/limits.h"
#include "io/bones/mesh_corners.h"
#include "io/disk/files.h"
#include "io/text/text.h"

// VTK's reader takes a file that is cut short, and reports faults on the console only.

namespace bonetrack {
namespace {

constexpr size_t kStlHeaderBytes = 84;
constexpr size_t kStlTriangleBytes = 50;

std::vector<Corner> TextCorners(std::string_view text, const std::filesystem::path& path) {
  std::vector<Corner> corners;
  bool ended = false;
  for (const Line& line : SplitLines(text)) {
    const std::vector<std::string_view> words = SplitWords(line.text);
    const std::string key = LowerCase(words.front());
    ended |= key == "endsolid" || key == "end";
    if (key != "vertex") continue;
    if (words.size() != 4)
      throw FileError(path, line.number, "a vertex needs three numbers; export the mesh again");
    ended = false;
    Corner& corner = corners.emplace_back();
    for (int i = 0; i < 3; ++i) corner[i] = static_cast<float>(FiniteNumber(words[i + 1], path, line.number));
  }
  if (!ended || corners.size() % 3 != 0)
    throw FileError(path, "is not a whole STL file; export the mesh again");
  return corners;
}

std::vector<Corner> ReadCorners(std::string_view bytes, const std::filesystem::path& path) {
  uint32_t count = 0;
  if (bytes.size() >= kStlHeaderBytes) std::memcpy(&count, &bytes[80], 4);
  // Binary files may start with "solid" too, so only the length tells.
  if (count == 0 || bytes.size() < kStlHeaderBytes + kStlTriangleBytes * count)
    return TextCorners(bytes, path);
  std::vector<Corner> corners(size_t{3} * count);
  for (size_t i = 0; i < count; ++i)
    std::memcpy(&corners[3 * i], &bytes[kStlHeaderBytes + kStlTriangleBytes * i + 12], 36);
  return corners;
}

}  // namespace

Mesh ParseStl(std::string_view bytes, const std::filesystem::path& path) {
  return MeshOfCorners(ReadCorners(bytes, path), path);
}

Mesh ReadStl(const std::filesystem::path& path) {
  return ParseStl(ReadBinaryFile(path, kStlHeaderBytes + kStlTriangleBytes * kMaxTriangles), path);
}

void WriteStl(const std::filesystem::path& path, const Mesh& mesh) {
  std::string bytes = fmt::format("{:80}", "Bonetrack surface, in the bone frame");
  const auto append = [&](const auto& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
  };
  append(static_cast<uint32_t>(mesh.triangles.size()));
  for (const auto& [i, j, k] : mesh.triangles) {
    const Vec3 &a = mesh.vertices[i], &b = mesh.vertices[j], &c = mesh.vertices[k];
    for (const Vec3& vector : {Vec3((b - a).cross(c - a).normalized()), a, b, c}) {
      for (const double value : vector) append(static_cast<float>(value));
    }
    append(uint16_t{0});
  }
  WriteAtomically(path, bytes);
}

}  // namespace bonetrack
