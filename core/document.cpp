#include "core/document.h"

namespace bonetrack {

void BoneTrack::DropStaleFits(const KeyedTrack& before) {
  std::erase_if(fits, [&](const auto& entry) {
    const Key* old_key = before.Find(entry.first);
    const Key* new_key = curve.Find(entry.first);
    if (old_key == nullptr || new_key == nullptr) return old_key != new_key;
    return !old_key->lab_from_bone.isApprox(new_key->lab_from_bone, 1e-7);
  });
}

Pose DefaultPivot(const Bone& bone) { return Pose(Eigen::Translation3d(bone.volume.OccupiedBox().center())); }

Document EmptyDocument(const Trial& trial) {
  Document document = {.sets = {{.name = "Set 1"}},
                       .filters = std::vector<CameraFilters>(trial.cameras.size()),
                       .masks = std::vector<PaintedMask>(trial.cameras.size())};
  for (const Bone& bone : trial.bones) {
    document.sets.front().bones.push_back(std::make_shared<BoneTrack>());
    document.bone_from_pivot.push_back(DefaultPivot(bone));
  }
  return document;
}

}  // namespace bonetrack
