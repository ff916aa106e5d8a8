#include "io/bones/stl_file.h"
#include "io/bones/volume_file.h"
#include "io/disk/files.h"
#include "io/images/image_file.h"
#include "io/images/video_files.h"
#include "io/medical/transform_file.h"
#include "tests/support/folders.h"
#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

TEST(VolumeFile, RoundTripsAndFlipsEachAxis) {
  const TempFolder folder;
  Volume volume = {.columns = 4, .rows = 3, .pages = 2};
  for (uint16_t i = 0; i < 24; ++i) volume.values.push_back(1000 + i);
  WriteTiffVolume(folder / "v.tif", volume);
  EXPECT_EQ(ReadTiffVolume(folder / "v.tif", Vec3::Ones()).values, volume.values);
  EXPECT_EQ(ReadTiffVolume(folder / "v.tif", Vec3::Ones(), {true, false, false}).values[0], 1003);
  EXPECT_EQ(ReadTiffVolume(folder / "v.tif", Vec3::Ones(), {false, true, true}).values[0], 1020);
  volume.values.assign(24, 0);
  WriteTiffVolume(folder / "v.tif", volume);
  EXPECT_THAT([&] { ReadTiffVolume(folder / "v.tif", Vec3::Ones()); }, Refuses("no voxel above 0"));
}

TEST(VideoFiles, SortByNumberAndSkipOtherFiles) {
  const TempFolder folder;
  for (const int number : {10, 9, 100})
    WriteRadiograph(folder / ("f" + std::to_string(number) + ".TIF"), Radiograph(8, 6, 257 * number), 8);
  WriteAtomically(folder / "._f9.TIF", "resource fork");
  WriteAtomically(folder / "Thumbs.db", "");
  std::vector<std::string> warnings;
  const OpenedVideo opened = OpenVideo({"", folder.path()}, {8, 6}, false, warnings);
  ASSERT_EQ(opened.frame_count, 3);
  EXPECT_EQ(opened.video->Read(1)(0, 0), 2570);
  EXPECT_THAT(warnings, testing::Contains(testing::HasSubstr("gap")));
  EXPECT_THAT([&] { OpenVideo({"", folder.path()}, {6, 8}, false, warnings); }, Refuses("calibration"));
}

TEST(StlFile, RoundTripsAndReadsText) {
  const TempFolder folder;
  WriteStl(folder / "b.stl", BoxMesh({0, 0, 0}, {1, 2, 3}));
  const Mesh mesh = ReadStl(folder / "b.stl");
  EXPECT_EQ(std::pair(mesh.vertices.size(), mesh.triangles.size()), std::pair(size_t{8}, size_t{12}));
  const Mesh text = ParseStl(
      "solid a\r\nfacet normal 0 0 1\r\nouter loop\r\nvertex 0 0 0\r\nvertex 1e0 0 0\r\nvertex 0 2.5 "
      "0\r\nendloop\r\nendfacet\r\nendsolid a\r\n",
      "a.stl");
  EXPECT_EQ(text.vertices.at(text.triangles.at(0)[2]), Vec3(0, 2.5, 0));
  EXPECT_THAT([&] { ParseStl(ReadBinaryFile(folder / "b.stl", 9999).substr(0, 300), "cut.stl"); },
              Refuses("cut.stl"));
}

TEST(TransformFile, HonoursTheCentreAndRoundTrips) {
  const TempFolder folder;
  WriteAtomically(
      folder / "a.tfm",
      "#Insight Transform File V1.0\n#Transform 0\nTransform: AffineTransform_double_3_3\nParameters: 0 -1 0 "
      "1 0 0 0 0 1 1 2 3\nFixedParameters: 10 0 0\n");
  EXPECT_TRUE((ReadRigidTransformFile(folder / "a.tfm") * Vec3(11, 0, 0)).isApprox(Vec3(11, 3, 3)));
  Random random(4);
  const Pose pose = RandomPose(random);
  WriteTransformFile(folder / "b.tfm", pose);
  EXPECT_TRUE(ReadRigidTransformFile(folder / "b.tfm").isApprox(pose, 1e-9));
  WriteAtomically(folder / "c.tfm",
                  "#Insight Transform File V1.0\n#Transform 0\nTransform: "
                  "BSplineTransform_double_3_3\nParameters: 0\nFixedParameters: 0\n");
  EXPECT_THAT([&] { ReadTransformFile(folder / "c.tfm"); }, Refuses("c.tfm"));
}

}  // namespace
}  // namespace bonetrack
