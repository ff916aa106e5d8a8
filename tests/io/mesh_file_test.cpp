#include "io/bones/obj_file.h"
#include "io/bones/ply_file.h"
#include "tests/io/trial_files.h"

namespace bonetrack {
namespace {

// A pyramid on a base of 20 x 30, 10 high. The last vertex is not used.
constexpr std::array<std::array<float, 3>, 6> kPyramidVertices = {
    {{0, 0, 0}, {20, 0, 0}, {20, 30, 0}, {0, 30, 0}, {5, 5, 10}, {99, 99, 99}}};
constexpr const char* kPyramidObj =
    "# a pyramid\r\nmtllib gone.mtl\no bone\nv 0 0 0\nv 20 0 0 0.5 0.5 0.5\nv 20 30 0\nv 0 30 0\nv 5 5 "
    "1e1\nv 99 99 99\n"
    "vn 0 0 1\nf 1 4 \\\n3 2\nf 1/1 2/1 5/1\nf 2//1 3//1 5//1 # side\nf 3/1/1 4/1/1 5/1/1\nf -3 -6 -2\n";

std::string PyramidPly(const std::string& format) {
  std::string bytes = "ply\nformat " + format +
                      " 1.0\ncomment a pyramid\nelement vertex 6\nproperty uchar red\nproperty float "
                      "x\nproperty float y\nproperty double z\n"
                      "element face 5\nproperty list uchar int vertex_indices\nend_header\n";
  const auto add = [&](auto value) {
    std::string raw(reinterpret_cast<const char*>(&value), sizeof(value));
    if (format == "binary_big_endian") std::ranges::reverse(raw);
    bytes += format == "ascii" ? "\n" + std::to_string(value) : raw;
  };
  for (const auto& [x, y, z] : kPyramidVertices) {
    add(uint8_t{200});
    add(x);
    add(y);
    add(double{z});
  }
  for (const std::vector<int>& face : {std::vector{0, 3, 2, 1}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}) {
    add(static_cast<uint8_t>(face.size()));
    std::ranges::for_each(face, add);
  }
  return bytes;
}

void ExpectPyramid(const Mesh& mesh) {
  EXPECT_EQ(mesh.vertices.size(), 5);
  EXPECT_EQ(mesh.triangles.size(), 6);
  const Vec3 outside(-7, 3, -4);  // from here, every face counts
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    volume +=
        (mesh.vertices[a] - outside).dot((mesh.vertices[b] - outside).cross(mesh.vertices[c] - outside)) / 6;
  EXPECT_NEAR(volume, 20 * 30 * 10 / 3.0, 1e-6);
}

TEST(MeshFile, ObjIsReadInAllItsFormsAndFaultsNameTheLine) {
  ExpectPyramid(ParseObj(kPyramidObj, "m.obj"));
  EXPECT_THAT([] { ParseObj("v 0 0 0\nv 1 0 0\nf 1 2 3\n", "m.obj"); }, Refuses("m.obj:3"));
  EXPECT_THAT([] { ParseObj("v 0 0 0\nv 1 0\n", "m.obj"); }, Refuses("m.obj:2"));
  EXPECT_THAT([] { ParseObj("v 0 0 0\n", "m.obj"); }, Refuses("no triangles"));
}

TEST(MeshFile, PlyIsReadInEachFormatAndRefusedWhereverItIsCut) {
  for (const char* format : {"ascii", "binary_little_endian", "binary_big_endian"}) {
    const std::string bytes = PyramidPly(format);
    ExpectPyramid(ParsePly(bytes, "m.ply"));
    for (size_t size = 0; size < bytes.size(); ++size)
      EXPECT_THAT([&] { ParsePly(bytes.substr(0, size), "m.ply"); }, Refuses("m.ply")) << format << size;
  }
  EXPECT_THAT([] { ParsePly(PyramidPly("ascii") + "0", "m.ply"); }, Refuses("6 vertices"));
}

TEST_F(TrialFiles, ObjAndPlyFilesAreBonesWithoutAVoxelSize) {
  WriteAtomically(folder_ / "patella.OBJ", kPyramidObj);
  WriteAtomically(folder_ / "talus.ply", PyramidPly("binary_little_endian"));
  const Trial trial = Load("VolumeFile patella.OBJ\nVolumeFile talus.ply\n");
  for (const char* name : {"patella", "talus"}) {
    const Bone& bone = trial.bones[trial.BoneIndex(name)];
    ExpectPyramid(bone.mesh.value());
    EXPECT_NEAR(bone.volume.OccupiedBox().sizes().y(), 30, 1);
  }
}

}  // namespace
}  // namespace bonetrack
