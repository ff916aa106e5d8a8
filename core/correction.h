#pragma once

#include <optional>
#include <vector>

#include "core/camera.h"

namespace bonetrack {

// From this image on, a camera is later by so many frames: 1 after it dropped a frame, -1 after it repeated
// one or camera 1 dropped one.
struct DelayJump {
  int image = 0;
  int frames = 0;
  bool operator==(const DelayJump&) const = default;
};

// How a camera differs from what its calibration and the trial's numbering say. An image is counted as in
// Video::Read, and time in camera 1's frames.
struct CameraCorrection {
  // Of the rig, and so the same in the day's other trials.
  double delay_frames = 0;                            // image i was exposed at time i + delay_frames
  Pose corrected_from_calibrated = Pose::Identity();  // in camera axes
  std::optional<Warp> warp;

  // Of this recording alone. Both are sorted.
  std::vector<DelayJump> jumps;
  std::vector<int> repeated_images;  // the same picture as the one before, and so not used

  double TimeOf(int image) const;
  // The image that was exposed within about half a frame of this one, if there is one.
  std::optional<int> ImageAt(int frame, int image_count) const;

  Camera Applied(const Camera& calibrated) const;
  double TurnDegrees() const;
  // The root mean square of the warp over the round field that fits the detector.
  double WarpPixels(const Camera& calibrated) const;

  bool operator==(const CameraCorrection& other) const;
};

}  // namespace bonetrack
