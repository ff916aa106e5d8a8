#include <algorithm>

#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

TEST(Following, BlankFramesAreLostAndTheBonesArePickedUpAgain) {
  Phantom phantom = SmallPhantom({.frames = 10, .speed = 3});
  for (int camera = 0; camera < 2; ++camera) {
    AlterFrames(phantom.trial, camera, [](int frame, Radiograph& image) {
      Random random(frame);
      if (frame >= 3 && frame <= 6)
        std::ranges::generate(image.pixels, [&] {
          return frame == 3 ? 0 : static_cast<uint16_t>(random.Uniform(20000, 30000));
        });
    });
  }
  const TrackSummary summary = TrackPhantom(phantom, RequestFor(phantom));
  EXPECT_EQ(CheckHonesty(phantom, summary), 0);
  for (const Fit& fit : summary.fits)
    EXPECT_EQ(fit.status, fit.frame >= 3 && fit.frame <= 6 ? FitStatus::kLost : FitStatus::kOk) << fit.frame;
}

TEST(Following, APassingOccluderFlagsFewRightPoses) {
  Phantom phantom = SmallPhantom({.frames = 12});
  for (int camera = 0; camera < 2; ++camera) {
    AlterFrames(phantom.trial, camera, [camera](int frame, Radiograph& image) {
      for (int y = 25 * frame; frame > 1 && y < std::min(25 * frame + 40, image.height); ++y) {
        for (int x = 60; x < 260; ++x) image(x, y) = camera == 0 ? 2000 : image(x, y) / 3;
      }
    });
  }
  const TrackSummary summary = TrackPhantom(phantom, RequestFor(phantom));
  EXPECT_LE(CheckHonesty(phantom, summary), 1);
  EXPECT_GE(std::ranges::count(summary.fits, FitStatus::kOk, &Fit::status), 22);
}

TEST(Honesty, SwappedCamerasGiveNoOkPose) {
  Phantom phantom = SmallPhantom({.frames = 2});
  std::swap(phantom.trial.videos[0], phantom.trial.videos[1]);
  EXPECT_EQ(CheckHonesty(phantom, TrackPhantom(phantom, RequestFor(phantom))), 0);
}

TEST(Honesty, SwappedCamerasAreNamedEvenWhenTheyNearlyFit) {
  // With its starts in the swapped rig, as a user who lined the bone up there would give them.
  Phantom phantom = SmallPhantom({.frames = 1});
  std::swap(phantom.trial.videos[0], phantom.trial.videos[1]);
  const Pose swapped =
      phantom.trial.cameras[1].camera_from_lab.inverse() * phantom.trial.cameras[0].camera_from_lab;
  TrackRequest request = {.bones = {{0, {swapped * *phantom.truth[0][0]}}}, .locate = false};
  const Fit fit = TrackPhantom(phantom, request).fits.at(0);
  EXPECT_EQ(fit.status, FitStatus::kDoubtful);
  EXPECT_THAT(fit.note, testing::HasSubstr("swapped"));
}

TEST(Honesty, AnotherBonesVolumeGivesNoOkPose) {
  Phantom phantom = SmallPhantom({.frames = 2});
  phantom.trial.bones = {phantom.trial.bones[1]};
  EXPECT_EQ(CheckHonesty(phantom, TrackPhantom(phantom, RequestFor(phantom))), 0);
}

TEST(Honesty, TheOtherSidesBoneGivesNoOkPose) {
  Phantom phantom = SmallPhantom({.frames = 3});
  for (Bone& bone : phantom.trial.bones) {
    for (auto row = bone.volume.values.begin(); row != bone.volume.values.end(); row += bone.volume.columns)
      std::reverse(row, row + bone.volume.columns);
  }
  const TrackSummary summary = TrackPhantom(phantom, RequestFor(phantom));
  ASSERT_EQ(summary.fits.size(), 6);
  EXPECT_THAT(summary.fits, testing::Each(testing::Field(&Fit::status, testing::Ne(FitStatus::kOk))));
}

TEST(Honesty, AStartThatIsRolledHalfATurnIsPutRightAndTheVolumeIsNotBlamed) {
  Phantom phantom = SmallPhantom({.frames = 2});
  const Vec3 centre = phantom.trial.bones[0].volume.OccupiedBox().center();
  phantom.start[0][0] = *phantom.truth[0][0] * MotionAbout(centre, Vec3(0, Radians(180), 0), Vec3::Zero());
  ExpectAllOk(phantom, TrackPhantom(phantom, RequestFor(phantom)), {0.1, 0.5});
}

TEST(Honesty, AWrongVoxelSizeIsNamed) {
  Phantom phantom = SmallPhantom({.frames = 2});
  phantom.trial.bones[0].volume.voxel_size *= 1.06;
  const Fit fit = TrackPhantom(phantom, RequestFor(phantom)).fits.at(0);
  EXPECT_EQ(fit.status, FitStatus::kDoubtful);
  EXPECT_THAT(fit.note, testing::ContainsRegex("VoxelSize near 0.(49|50|5 )"));
}

TEST(Honesty, NegativesAreNotOkAndTheVolumeIsNotBlamed) {
  Phantom phantom = SmallPhantom({.frames = 1});
  for (int camera = 0; camera < 2; ++camera) {
    AlterFrames(phantom.trial, camera, [](int, Radiograph& image) {
      for (uint16_t& pixel : image.pixels) pixel = 65535 - pixel;
    });
  }
  TrackRequest request = RequestFor(phantom);
  request.locate = false;
  const TrackSummary summary = TrackPhantom(phantom, request);
  EXPECT_EQ(CheckHonesty(phantom, summary), 0);
  EXPECT_THAT(summary.fits,
              testing::Each(testing::Field(&Fit::note, testing::Not(testing::HasSubstr("VoxelSize")))));
}

TEST(Following, BonesThatLeaveTheViewAreFoundAgainAndFilledInBackwards) {
  Phantom phantom = SmallPhantom({.frames = 12});
  // In these frames the top rows, which show only soft tissue, fill the picture.
  const std::array<int, 12> rows = {0, 0, 0, 320, 320, 320, 320, 320, 0, 0, 0, 0};
  for (int camera = 0; camera < 2; ++camera) {
    AlterFrames(phantom.trial, camera, [rows](int frame, Radiograph& image) {
      for (int y = 0; y < rows[frame]; ++y) std::copy_n(image.Row(y % 8), image.width, image.Row(y));
    });
  }
  phantom.start[1] = PoseSeries(12);
  const TrackSummary summary = TrackPhantom(phantom, RequestFor(phantom));
  EXPECT_EQ(CheckHonesty(phantom, summary), 0);
  for (const Fit& fit : summary.fits)
    EXPECT_EQ(fit.lab_from_bone.has_value(), rows[fit.frame] == 0) << fit.frame;
}

TEST(Cost, LeavingTheViewNeverImprovesACost) {
  const Phantom phantom = SmallPhantom({.frames = 1});
  Engine engine(TestDevice(), std::make_shared<Trial>(phantom.trial));
  std::vector<Pose> poses;
  for (const double shift : {0.0, 40.0, 70.0, 80.0, 400.0, 1e7})
    poses.push_back(Eigen::Translation3d(0, shift, 0) * *phantom.truth[0][0]);
  poses.emplace_back(Eigen::Translation3d(phantom.trial.cameras[0].Source()));
  const auto costs = engine.Score(0, 0, poses, {});
  for (size_t i = 1; i < poses.size(); ++i) EXPECT_GT(costs[i][0], 0.7) << i;
  EXPECT_LT(costs[0][0], 0.3);
  EXPECT_EQ(costs[4][0], kUnseenCost);

  TrackRequest request = RequestFor(phantom);
  request.locate = false;
  request.bones = {{0, {poses[4]}}};
  EXPECT_EQ(Track(engine, request).fits.at(0).status, FitStatus::kOutOfView);
}

}  // namespace
}  // namespace bonetrack
