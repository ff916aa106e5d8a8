#include "core/distance_field.h"
#include "core/surface.h"
#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

double GapOf(const Phantom& phantom, const TrackSummary& summary) {
  return ClosestDistance(DistanceField(phantom.trial.bones[0]), *summary.fits[0].lab_from_bone,
                         DistanceField(phantom.trial.bones[1]), *summary.fits[1].lab_from_bone);
}

TEST(Contact, LeavesSeparateBonesWhereTheyWere) {
  const Phantom phantom = SmallPhantom({.frames = 1});
  TrackRequest request = RequestFor(phantom);
  const TrackSummary free = TrackPhantom(phantom, request);
  request.contact = true;
  const TrackSummary held = TrackPhantom(phantom, request);
  for (int bone = 0; bone < 2; ++bone)
    EXPECT_LT((held.fits[bone].lab_from_bone->matrix() - free.fits[bone].lab_from_bone->matrix()).norm(),
              0.02);
  EXPECT_GT(*held.fits[0].closest_distance, 1);
  EXPECT_NEAR(*held.fits[0].closest_distance, GapOf(phantom, free), 0.05);
}

// One camera cannot tell the depth of a volume whose scale is a little off, so it sinks into its neighbour.
TEST(Contact, StopsAPenetrationThatHappensWithoutIt) {
  Phantom phantom = SmallPhantom({.frames = 1, .cameras = 1});
  phantom.start = phantom.truth;
  phantom.trial.bones[1].volume.voxel_size *= 0.988;
  TrackRequest request = RequestFor(phantom);
  EXPECT_LT(GapOf(phantom, TrackPhantom(phantom, request)), -1.5);
  request.contact = true;
  const TrackSummary held = TrackPhantom(phantom, request);
  EXPECT_NEAR(GapOf(phantom, held), 0, 0.3);
}

TEST(Contact, FlagsAPenetrationThatItMayNotUndo) {
  Phantom phantom = SmallPhantom({.frames = 1});
  phantom.trial.bones[0].mesh = ExtractSurface(phantom.trial.bones[0].volume);
  for (Vec3& vertex : phantom.trial.bones[0].mesh->vertices) vertex.z() -= 9;
  phantom.start = phantom.truth;
  TrackRequest request = RequestFor(phantom);
  for (BoneTask& task : request.bones) task.locked_frames = {0};
  request.contact = true;
  const Fit fit = TrackPhantom(phantom, request).fits.at(0);
  EXPECT_LT(*fit.closest_distance, -1);
  EXPECT_THAT(fit.note, testing::HasSubstr("penetrates"));
}

}  // namespace
}  // namespace bonetrack
