#include "io/cameras/corrections_file.h"
#include "io/cameras/stored_correction.h"
#include "tests/io/trial_files.h"

namespace bonetrack {
namespace {

Corrections EveryKindOfCorrection() {
  Warp warp = {{0.01, -0.02}, 0.1};
  warp.terms(0, 6) = 0.001;
  warp.terms(1, 3) = -0.002;
  return {{}, {2.25, PoseFromSixNumbers({1, 2, 3, 0.1, 0.2, 0.3}), warp, {{3, 1}}, {4, 5}}};
}

TEST_F(TrialFiles, AFractionalDelayRunsTheSameWayAsAWholeOne) {
  const Radiograph first = Load().videos[1]->Read(0);
  for (const auto& [text, delay] : {std::pair("2", 2.0), {"1.9", 1.9}, {"2,25", 2.25}}) {
    const Trial trial = Load(std::string("CameraDelay 0\nCameraDelay ") + text + "\n");
    const CameraCorrection correction = InEffect(trial, {})[1];
    const int image = correction.ImageAt(2, trial.frame_count).value();
    EXPECT_EQ(trial.videos[1]->Read(image).pixels, first.pixels) << text;
    EXPECT_DOUBLE_EQ(correction.TimeOf(image), delay);
  }
}

TEST_F(TrialFiles, PosesStayAtTheFirstCamerasTimes) {
  const Trial trial = Load("CameraDelay 0.5\nCameraDelay 0\n");
  EXPECT_EQ(trial.corrections.at(0).delay_frames, 0);
  EXPECT_EQ(trial.corrections.at(1).delay_frames, -0.5);
  EXPECT_THAT([&] { Load("CameraDelay 0\nCameraDelay -1\n"); }, Refuses("delay the others"));
}

TEST_F(TrialFiles, ACorrectionsFileHoldsTheRigAndNotTheRecording) {
  WriteCorrections(folder_ / "day.json", Load(), EveryKindOfCorrection());
  Corrections expected = EveryKindOfCorrection();
  expected[1].jumps.clear();
  expected[1].repeated_images.clear();
  EXPECT_TRUE(Load("CorrectionsFile day.json\n").corrections == expected);
  WriteTrialDescription(folder_ / "copy.cfg", ReadTrialDescription(path_));
  EXPECT_TRUE(LoadTrial(folder_ / "copy.cfg", {}).corrections == expected);
}

TEST_F(TrialFiles, AStoredDelayIsNotAddedToACameraDelay) {
  const std::vector<StoredCorrection> stored = StoreCorrections(Load(), EveryKindOfCorrection());
  const CameraCorrection restored =
      RestoreCorrections(Load("CameraDelay 0\nCameraDelay 2\n"), stored).value().at(1);
  EXPECT_EQ(restored.delay_frames, 0.25);
  EXPECT_EQ(restored.jumps.at(0).image, 5);
  EXPECT_THAT(restored.repeated_images, testing::ElementsAre(6, 7));
}

TEST_F(TrialFiles, CorrectionsOfOtherCamerasAndOtherFilesAreRefused) {
  Trial trial = Load();
  const std::filesystem::path file = folder_ / "day.json";
  WriteCorrections(file, trial, EveryKindOfCorrection());
  EXPECT_THAT([&] { WriteCorrections(path_, trial, {}); }, Refuses("not replaced"));
  EXPECT_THAT([&] { ReadCorrections(path_, trial); }, Refuses("not a corrections file"));
  EXPECT_THAT(
      [&] { ParseCorrections(R"({"format": "bonetrack-corrections", "format_version": 2})", file, trial); },
      Refuses("newer"));
  trial.cameras[1].camera_from_lab.translation().x() += 0.2;
  EXPECT_THAT([&] { ReadCorrections(file, trial); }, Refuses("other calibrations"));
  trial.cameras.pop_back();
  EXPECT_THAT([&] { ReadCorrections(file, trial); }, Refuses("2 cameras"));
}

TEST_F(TrialFiles, Version1CorrectionsFilesOpen) {
  Trial trial = Load();
  trial.cameras = {Camera()};
  const CameraCorrection correction =
      ReadCorrections(SourceFolder() / "tests/io/corrections_v1.json", trial).at(0);
  EXPECT_EQ(correction.corrected_from_calibrated.translation().x(), 0.25);
  EXPECT_EQ(correction.warp.value().terms(1, 9), 0.002);
}

}  // namespace
}  // namespace bonetrack
