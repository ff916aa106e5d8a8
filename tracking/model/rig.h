#pragma once

#include <optional>
#include <vector>

#include "core/trial.h"

namespace bonetrack {

// A trial's cameras as they are now believed to be, in space and in time.
class Rig {
 public:
  explicit Rig(const Trial& trial);

  // Per camera, or empty for the trial's own. Throws Error for another number.
  void Correct(const std::vector<CameraCorrection>& corrections);
  const std::vector<CameraCorrection>& corrections() const { return corrections_; }
  const std::vector<Camera>& cameras() const { return cameras_; }

  // The image that serves this frame, if any does.
  std::optional<int> ImageAt(int frame, int camera) const;

  // While it lives, no other camera has any image.
  class OnlyCamera {
   public:
    OnlyCamera(Rig& rig, int camera) : rig_(rig) { rig.only_camera_ = camera; }
    ~OnlyCamera() { rig_.only_camera_.reset(); }
    OnlyCamera(const OnlyCamera&) = delete;
    OnlyCamera& operator=(const OnlyCamera&) = delete;

   private:
    Rig& rig_;
  };

  // While it lives, two cameras of one size have each other's calibration.
  class Swap {
   public:
    Swap(Rig& rig, int a, int b) : a_(rig.cameras_.at(a)), b_(rig.cameras_.at(b)) { std::swap(a_, b_); }
    ~Swap() { std::swap(a_, b_); }
    Swap(const Swap&) = delete;
    Swap& operator=(const Swap&) = delete;

   private:
    Camera& a_;
    Camera& b_;
  };

 private:
  const Trial& trial_;
  std::vector<CameraCorrection> corrections_;
  std::vector<Camera> cameras_;
  std::optional<int> only_camera_;
};

}  // namespace bonetrack
