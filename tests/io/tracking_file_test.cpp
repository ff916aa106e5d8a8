#include "io/poses/tracking_file.h"

#include "io/cameras/camera_file.h"
#include "tests/support/folders.h"
#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

constexpr const char* kRow = "0,-1,0,1.5,1,0,0,2,0,0,1,3,0,0,0,1";

TEST(TrackingFile, EveryOptionRoundTrips) {
  Random random(3);
  std::vector<PoseSeries> bones(3, PoseSeries(20));
  for (PoseSeries& bone : bones) {
    for (std::optional<Pose>& pose : bone)
      pose = random.Uniform() < 0.8 ? std::optional(RandomPose(random)) : std::nullopt;
  }
  for (int bits = 0; bits < 32; ++bits) {
    const TrackingFormat format = {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0,
                                   (bits & 16) != 0};
    const std::string text = FormatTracking(bones, format);
    EXPECT_THAT(text, testing::Not(testing::HasSubstr(",\n")));
    const TrackingTable table =
        ParseTracking(text, "t.tra", {.centimetres = format.centimetres, .radians = format.radians});
    ASSERT_EQ(table.bones.size(), 3);
    for (int i = 0; i < 60; ++i) {
      const std::optional<Pose>& read = table.bones[i / 20].at(i % 20);
      ASSERT_EQ(read.has_value(), bones[i / 20][i % 20].has_value());
      EXPECT_TRUE(!read || read->isApprox(*bones[i / 20][i % 20], 1e-7)) << bits;
    }
  }
}

TEST(TrackingFile, ReadsEachLayoutOfOnePose) {
  const std::string columns = "0,1,0,0,-1,0,0,0,0,0,1,0,1.5,2,3,1";
  const std::string header =
      "J_R11,J_R12,J_R13,J_01,J_R21,J_R22,J_R23,J_02,J_R31,J_R32,J_R33,J_03,J_TX,J_TY,J_TZ,J_1";
  for (const std::string& text : {std::string(kRow), std::string(kRow) + ",\r\n", columns,
                                  (header + "\n").append(columns), "My title\n\n" + std::string(kRow),
                                  std::string("1.5 2 3 90 0 0"), std::string("1,5;2;3;9,0E1;0;0")}) {
    EXPECT_TRUE(
        ParseTracking(text, "t.tra").bones.at(0).at(0)->isApprox(PoseFromSixNumbers({1.5, 2, 3, 90, 0, 0})))
        << text;
  }
  const TrackingTable late = ParseTracking("Frame," + header + "\n3," + columns + "\n", "t.csv");
  EXPECT_EQ(late.names.at(0), "J");
  EXPECT_TRUE(!late.bones[0].at(1) && late.bones[0].at(2));
}

TEST(TrackingFile, RefusesWhatIsNotAPose) {
  const auto parse = [](const std::string& second) {
    return [second] { ParseTracking(std::string(kRow) + "\n" + second + "\n", "t.tra"); };
  };
  for (const char* row :
       {"1,2,3", "#REF!,-1,0,1,1,0,0,2,0,0,1,3,0,0,0,1", "0,-1,0,NaN,1,0,0,2,0,0,1,3,0,0,0,1",
        "0,-2,0,1,2,0,0,2,0,0,2,3,0,0,0,1", "0,1,0,1,1,0,0,2,0,0,1,3,0,0,0,1"})
    EXPECT_THAT(parse(row), Refuses("t.tra:2"));
  EXPECT_THAT([] { ParseTracking("a_X,a_Y,a_Z,b_X,b_Y,b_Z\n1,2,3,4,5,6\n", "t.csv"); }, Refuses("marker"));
}

TEST(RealFiles, AllOpen) {
  const auto data = RealDataFolder();
  if (!data) GTEST_SKIP() << "BONETRACK_TEST_DATA is not set";
  ASSERT_FALSE(std::filesystem::is_empty(*data / "files"));
  for (const auto& entry : std::filesystem::directory_iterator(*data / "files")) {
    if (entry.path().extension() == ".txt") {
      EXPECT_GE(ReadCamera(entry.path()).width, 1024);
    } else {
      EXPECT_TRUE(ReadTracking(entry.path()).bones.at(0).at(0)) << entry.path();
    }
  }
  const Pose radius = *ReadTracking(*data / "wrist/Reference/wrist_rad.tra").bones[0][0];
  EXPECT_TRUE(ReadTracking(*data / "files/wrist_xmalab_layout.csv").bones[0][0]->isApprox(radius, 1e-5));
}

}  // namespace
}  // namespace bonetrack
