#pragma once

#include <map>
#include <optional>

#include "gpu/drr.h"
#include "tracking/model/bone_shape.h"

namespace bonetrack {

// A bone as the gradient cost renders it at one level.
struct LevelVolume {
  DeviceVolume volume;
  RaySettings rays;
};

// What a bone is taken to be made of, in a volume for each level, made on first use.
class BoneModel {
 public:
  // The plain model: a CT's excess over the tissue that the bone displaces, or metal for a mesh. `typical` is
  // the CT value that the trial's bones of this sample type are scaled by, so that their shadows add.
  BoneModel(Device& device, const Bone& bone, const BoneShape& shape, double finest_pixel, double typical);
  // The same bone with another density, on the scale of MakeDensity. It is not metal.
  BoneModel WithDensity(Density density) const;

  const LevelVolume& AtLevel(int level);
  // Metal's shadow saturates, so its outline carries the signal, and it hides what lies behind it.
  bool metal() const { return bone_->implant && !density_; }

 private:
  Device* device_;
  const Bone* bone_;
  const BoneShape* shape_;
  double finest_pixel_;
  double typical_;
  std::optional<Density> density_;
  std::map<int, LevelVolume> levels_;
};

}  // namespace bonetrack
