#pragma once

#include <map>
#include <memory>
#include <optional>

#include "core/distance_field.h"
#include "gpu/gradient_batch.h"
#include "tracking/model/bone_shape.h"
#include "tracking/model/frame_store.h"

namespace bonetrack {

// Searches run from coarse pixels to fine ones. Fits are compared and reported at the middle stage.
enum class Stage { kCoarse, kMiddle, kFine };

// A bone as the gradient cost renders it at one level.
struct LevelVolume {
  DeviceVolume volume;
  RaySettings rays;
};

// Whether two bones' DRRs are on one scale.
inline bool AddUp(const Bone& a, const Bone& b) {
  return !a.implant && !b.implant && a.volume.full_scale == b.volume.full_scale;
}

// What the costs share: a trial's bones and frames in the forms that they need, made on first use.
class Scene {
 public:
  Scene(std::shared_ptr<Device> device, std::shared_ptr<const Trial> trial);

  const Trial& trial() const { return *trial_; }
  const std::shared_ptr<Device>& device() const { return device_; }
  const PyramidLayout& layout() const { return layout_; }
  FrameStore& frames() { return frames_; }
  GradientBatch& batch() { return batch_; }

  // Makes what the gradient cost needs of these bones, on all cores.
  void Prepare(std::span<const int> bones);

  const BoneShape& Shape(int bone);
  const DistanceField& Field(int bone);
  Overlap OverlapOf(int a, const Pose& lab_from_a, int b, const Pose& lab_from_b);

  // Some pose at which the first camera sees the bone.
  Pose InFrontOfCamera(int bone);

  int Level(int bone, Stage stage);
  // A bone in a limb casts only what it has over the tissue that it displaces. A `dry` one, in air, casts
  // all.
  const LevelVolume& AtLevel(int bone, int level, bool dry = false);
  const DeviceVolume& ClassicVolume(int bone);

  // Puts a frame's pyramids on the device, in place of the last. Throws FileError.
  const Memory& Pyramids(int frame);
  // Whether a camera shows anything in that frame.
  bool Shows(int camera) const { return shows_[camera]; }

 private:
  struct BoneData {
    std::optional<BoneShape> shape;
    std::optional<DistanceField> field;
    std::map<std::pair<int, bool>, LevelVolume> levels;
    std::optional<DeviceVolume> classic;
  };

  std::shared_ptr<Device> device_;
  std::shared_ptr<const Trial> trial_;
  PyramidLayout layout_;
  FrameStore frames_;
  GradientBatch batch_;
  std::vector<BoneData> bones_;
  Memory pyramids_;
  int loaded_frame_ = -1;
  std::vector<bool> shows_;
};

}  // namespace bonetrack
