#include "io/bones/mesh_file.h"

#include "core/limits.h"
#include "io/bones/obj_file.h"
#include "io/bones/ply_file.h"
#include "io/bones/stl_file.h"
#include "io/disk/files.h"

namespace bonetrack {

bool IsMeshFile(const std::filesystem::path& path) {
  const std::string extension = LowerCaseExtension(path);
  return extension == ".stl" || extension == ".obj" || extension == ".ply";
}

Mesh ReadMesh(const std::filesystem::path& path) {
  const std::string extension = LowerCaseExtension(path);
  if (extension == ".obj") return ParseObj(ReadTextFile(path), path);
  if (extension == ".ply") return ParsePly(ReadBinaryFile(path, kMaxTextBytes), path);
  return ReadStl(path);
}

}  // namespace bonetrack
