#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/trial.h"
#include "io/trial/trial_file.h"

namespace bonetrack {

struct OpenedVideo {
  std::shared_ptr<const Video> video;
  int frame_count = 0;  // with the camera's delay
};

// Lists a camera's frames and checks their size against its calibration. Damaged frames fail when they are
// read.
OpenedVideo OpenVideo(const CameraDescription& description, const Camera& camera, bool bright_bones,
                      std::vector<std::string>& warnings);

}  // namespace bonetrack
