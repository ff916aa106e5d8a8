#include "io/bones/obj_file.h"

#include <cmath>

#include "core/error.h"
#include "io/bones/mesh_corners.h"
#include "io/text/text.h"

namespace bonetrack {
namespace {

// A corner is "vertex/texture/normal". Vertices count from 1, or back from the last one read.
size_t ObjVertexIndex(std::string_view corner, size_t count, const std::filesystem::path& path, int line) {
  const double number = FiniteNumber(corner.substr(0, corner.find('/')), path, line);
  if (number == 0 || number != std::floor(number) || std::abs(number) > static_cast<double>(count))
    throw FileError(path, line,
                    "there is no vertex " + Quoted(corner) + " above this face; export the mesh again");
  return static_cast<size_t>(number > 0 ? number - 1 : static_cast<double>(count) + number);
}

}  // namespace

Mesh ParseObj(std::string_view text, const std::filesystem::path& path) {
  std::vector<Corner> vertices;
  std::vector<size_t> triangles;
  std::string joined;  // a backslash continues a line
  for (const Line& line : SplitLines(text)) {
    const std::string_view content = line.text.substr(0, line.text.find('#'));
    joined += Trimmed(content, "\\");
    joined += ' ';
    if (content.ends_with('\\')) continue;
    const std::vector<std::string_view> words = SplitWords(joined);
    const std::string_view key = words.empty() ? "" : words.front();
    if ((key == "v" || key == "f") && words.size() < 4)
      throw FileError(path, line.number,
                      "a vertex or a face needs at least three numbers; export the mesh again");
    if (key == "v") {
      Corner& vertex = vertices.emplace_back();
      for (int i = 0; i < 3; ++i)
        vertex[i] = static_cast<float>(FiniteNumber(words[i + 1], path, line.number));
    } else if (key == "f") {
      std::vector<size_t> polygon;
      for (const std::string_view corner : std::span(words).subspan(1))
        polygon.push_back(ObjVertexIndex(corner, vertices.size(), path, line.number));
      AddFan(polygon, triangles);
    }
    joined.clear();
  }
  return MeshOfIndices(vertices, triangles, path);
}

}  // namespace bonetrack
