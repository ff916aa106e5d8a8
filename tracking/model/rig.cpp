#include "tracking/model/rig.h"

#include <fmt/core.h>

#include "core/error.h"

namespace bonetrack {

Rig::Rig(const Trial& trial) : trial_(trial) { Correct({}); }

void Rig::Correct(const std::vector<CameraCorrection>& corrections) {
  if (!corrections.empty() && corrections.size() != trial_.cameras.size()) {
    throw Error(fmt::format("The corrections are for {} cameras, but the trial has {}.", corrections.size(),
                            trial_.cameras.size()));
  }
  corrections_ = corrections.empty() ? trial_.corrections : corrections;
  corrections_.resize(trial_.cameras.size());
  cameras_.resize(trial_.cameras.size());
  for (size_t i = 0; i < cameras_.size(); ++i) cameras_[i] = corrections_[i].Applied(trial_.cameras[i]);
}

std::optional<int> Rig::ImageAt(int frame, int camera) const {
  if (only_camera_.value_or(camera) != camera) return std::nullopt;
  return corrections_.at(camera).ImageAt(frame, trial_.frame_count);
}

}  // namespace bonetrack
