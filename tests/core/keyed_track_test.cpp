#include "core/key_edits.h"
#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

Pose Yawed(double x, double yaw) { return PoseFromSixNumbers({x, 0, 0, yaw, 0, 0}); }

TEST(KeyedTrack, IsExactAtKeysAndHoldsItsEnds) {
  Random random(1);
  KeyedTrack track;
  for (const int frame : {3, 4, 9, 20}) track.Set(frame, RandomPose(random));
  ASSERT_EQ(track.keys().size(), 4);
  for (const auto& [frame, key] : track.keys())
    EXPECT_TRUE(track.At(frame).isApprox(key.lab_from_bone, 1e-12));
  EXPECT_TRUE(track.At(0).isApprox(track.At(3)));
  EXPECT_TRUE(track.At(99).isApprox(track.At(20)));
  EXPECT_TRUE(KeyedTrack().At(5).isApprox(Pose::Identity()));
}

TEST(KeyedTrack, TurnsTheShortWayAcross180Degrees) {
  KeyedTrack track;
  track.Set(0, Yawed(0, 170));
  track.Set(4, Yawed(8, -170));
  EXPECT_TRUE(track.At(1).linear().isApprox(Yawed(0, 175).linear(), 1e-9));
  EXPECT_NEAR(track.At(2).translation().x(), 4, 1e-9);
}

TEST(KeyedTrack, NoEditChangesALockedKey) {
  KeyedTrack track;
  for (int frame = 0; frame < 7; ++frame) track.Set(frame, Yawed(frame % 2, 0));
  track.SetLocked(3, true);
  const Key locked = *track.Find(3);
  track.Set(3, Yawed(9, 9));
  track.Remove(3);
  track.Smooth(0, 6, 5, Vec3::Zero());
  track.Assign(PoseSeries(7));
  OffsetKeys(track, {3}, 0, 1);
  EXPECT_EQ(ShiftKeys(track, {3}, 1, 7), FrameSet{3});
  EXPECT_THAT(PasteKeys(track, {{0, Key()}}, 3, 7), testing::IsEmpty());
  EXPECT_TRUE(*track.Find(3) == locked);
}

TEST(KeyedTrack, SmoothingKeepsASteadyTurnThrough180Degrees) {
  KeyedTrack track;
  for (int frame = 0; frame < 12; ++frame) track.Set(frame, Yawed(frame, 160 + 4 * frame));
  track.Smooth(0, 11, 5, Vec3::Zero());
  for (int frame = 0; frame < 12; ++frame)
    EXPECT_TRUE(track.At(frame).isApprox(Yawed(frame, 160 + 4 * frame), 1e-6));
}

TEST(KeyEdits, PastingKeepsSpacingAndShiftingNeverSwallowsAKey) {
  KeyedTrack track;
  for (const int frame : {1, 3, 5}) track.Set(frame, Yawed(frame, 0));
  EXPECT_EQ(PasteKeys(track, CopyKeys(track, {1, 2, 3}), 10, 20), (FrameSet{10, 12}));
  EXPECT_EQ(track.At(12).translation().x(), 3);
  EXPECT_EQ(ShiftKeys(track, {1, 3}, 2, 20), (FrameSet{1, 3}));
  EXPECT_EQ(ShiftKeys(track, {1, 3, 5}, 2, 20), (FrameSet{3, 5, 7}));
  EXPECT_EQ(track.At(7).translation().x(), 5);
}

TEST(KeyEdits, ANudgeChangesOneAngleAboutThePivot) {
  const Pose pose = PoseFromSixNumbers({1, 2, 3, 20, 30, 40});
  const Vec3 pivot(10, -5, 7);
  const Pose nudged = Nudged(pose, pivot, 4, 2);
  EXPECT_NEAR(SixNumbersFromPose(nudged)[4], 32, 1e-9);
  EXPECT_TRUE((nudged * pivot).isApprox(pose * pivot));
}

}  // namespace
}  // namespace bonetrack
