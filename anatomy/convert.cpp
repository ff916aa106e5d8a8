#include "anatomy/convert.h"

#include <fmt/core.h>

#include "core/error.h"

namespace bonetrack {

Pose SpaceFromBone(const Bone& bone, Space space) {
  if (space == Space::kBone) return Pose::Identity();
  if (!bone.ct_from_bone) {
    throw Error(
        fmt::format("The place of {0} in its CT is unknown. Put {0}-DICOM2AUT.tfm, from `bonetrack prepare` "
                    "or Slicer, in Transforms beside the trial.",
                    bone.name));
  }
  Pose space_from_lps = Pose::Identity();
  if (space == Space::kCtRas) space_from_lps.linear() = Vec3(-1, -1, 1).asDiagonal();
  return space_from_lps * *bone.ct_from_bone;
}

PoseSeries ChangeSpace(const PoseSeries& poses, const Bone& bone, Space from, Space to) {
  const Pose from_from_to = SpaceFromBone(bone, from) * SpaceFromBone(bone, to).inverse();
  PoseSeries changed = poses;
  for (std::optional<Pose>& pose : changed) {
    if (pose) pose = *pose * from_from_to;
  }
  return changed;
}

}  // namespace bonetrack
