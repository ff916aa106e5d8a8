#include "core/scan.h"
#include "tests/support/scenes.h"
#include "tracking/quality/notes.h"

namespace bonetrack {
namespace {

// Camera 2 exposes so many half frames after camera 1.
Phantom Delayed(int halves, int frames) {
  Phantom phantom = SmallPhantom({.frames = 2 * frames + halves, .speed = 1.5});
  phantom.trial.frame_count = frames;
  ReorderFrames(phantom.trial, 0, [](int frame) { return 2 * frame; });
  ReorderFrames(phantom.trial, 1, [halves](int frame) { return 2 * frame + halves; });
  for (size_t bone = 0; bone < 2; ++bone) {
    for (size_t frame = 0; std::cmp_less(frame, frames); ++frame)
      phantom.truth[bone][frame] = phantom.truth[bone][2 * frame];
    phantom.truth[bone].resize(frames);
    phantom.start[bone].resize(frames);
  }
  return phantom;
}

// Camera 2's calibration is turned about its source, across the plane of the beams.
Phantom Bumped(double degrees) {
  Phantom phantom = SmallPhantom({.frames = 6, .speed = 3});
  Pose& camera_from_lab = phantom.trial.cameras[1].camera_from_lab;
  camera_from_lab = MotionAbout(Vec3::Zero(), Vec3(Radians(degrees), 0, 0), Vec3::Zero()) * camera_from_lab;
  return phantom;
}

TEST(WholeTrial, ACleanTrialGetsNoCorrection) {
  const Phantom phantom = SmallPhantom({.frames = 8, .speed = 3});
  EXPECT_THAT(TrackPhantom(phantom, RequestFor(phantom)).corrections,
              testing::ElementsAre(CameraCorrection(), CameraCorrection()));
}

TEST(WholeTrial, CamerasThatAlternateGivePosesAtTheFirstOnesTimes) {
  const Phantom phantom = Delayed(1, 8);
  const TrackSummary summary = TrackPhantom(phantom, RequestFor(phantom));
  EXPECT_NEAR(summary.corrections.at(1).delay_frames, 0.5, 0.03);
  EXPECT_LE(CheckHonesty(phantom, summary), 2);
  EXPECT_LT(ErrorOf(phantom, summary.fits.at(9)).distance, 0.1);
}

TEST(WholeTrial, ADelayOfWholeFramesIsFound) {
  const Phantom phantom = Delayed(4, 10);
  const TrackSummary summary = TrackPhantom(phantom, RequestFor(phantom));
  EXPECT_NEAR(summary.corrections.at(1).delay_frames, 2, 0.03);
  EXPECT_LE(CheckHonesty(phantom, summary), 4);  // camera 2 has nothing for the first two frames
}

TEST(WholeTrial, AFrozenCameraIsLeftOut) {
  Phantom phantom = SmallPhantom({.frames = 6, .speed = 3});
  ReorderFrames(phantom.trial, 1, [](int frame) { return std::min(frame, 3); });
  const TrackSummary summary = TrackPhantom(phantom, RequestFor(phantom));
  EXPECT_THAT(summary.corrections.at(1).repeated_images, testing::ElementsAre(4, 5));
  EXPECT_LE(CheckHonesty(phantom, summary), 4);
  EXPECT_TRUE(summary.fits.at(11).uncertainty_in_depth);
}

TEST(WholeTrial, ABumpedCameraIsTurnedBack) {
  const Phantom phantom = Bumped(0.1);
  const TrackSummary summary = TrackPhantom(phantom, RequestFor(phantom));
  EXPECT_NEAR(summary.corrections.at(1).TurnDegrees(), 0.1, 0.005);
  ExpectAllOk(phantom, summary, {0.1, 0.5});
}

TEST(WholeTrial, AsCalibratedTheBumpShowsInTheStatusAndTheUncertainty) {
  const Phantom phantom = Bumped(0.1);
  TrackRequest request = RequestFor(phantom);
  request.as_calibrated = true;
  const TrackSummary summary = TrackPhantom(phantom, request);
  EXPECT_EQ(summary.corrections.at(1), CameraCorrection());
  CheckHonesty(phantom, summary);
  EXPECT_THAT(summary.fits, testing::Contains(testing::Field(&Fit::note, notes::kAsCalibrated)));
  for (const Fit& fit : summary.fits) {
    EXPECT_THAT(fit.note, testing::AnyOf("", notes::kAsCalibrated));
    EXPECT_LT(ErrorOf(phantom, fit).distance, 3 * fit.uncertainty_length.value());
  }
}

TEST(WholeTrial, BonesKnownOnlyByTheirSurfaceAreTracked) {
  for (const bool as_mesh : {false, true}) {
    Phantom phantom = SmallPhantom({.frames = 4, .speed = 3});
    for (Bone& bone : phantom.trial.bones) {
      for (uint16_t& value : bone.volume.values) value = value > 0 ? 65535 : 0;
      bone.implant = as_mesh;
    }
    ExpectAllOk(phantom, TrackPhantom(phantom, RequestFor(phantom)), {0.3, 1});
  }
}

TEST(WholeTrial, WiresThatStayOnTheDetectorsDoNotMatter) {
  Phantom phantom = SmallPhantom({.frames = 6, .speed = 4});
  for (int camera = 0; camera < 2; ++camera) {
    AlterFrames(phantom.trial, camera, [](int, Radiograph& image) {
      ForEachIndex(Index3(image.width, image.height, 1), [&](const Index3& at) {
        if (at.x() % 80 < 2 || at.y() % 40 < 2) image(at.x(), at.y()) /= 4;
      });
    });
  }
  ExpectAllOk(phantom, TrackPhantom(phantom, RequestFor(phantom)), {0.15, 0.7});
}

}  // namespace
}  // namespace bonetrack
