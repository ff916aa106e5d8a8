#pragma once

#include <map>

#include "core/correction.h"

// Finds a camera's delay from the one thing that two views both see: the angle of a point about the line
// between their sources. It needs each view's own fits, but no pairing of them.
namespace bonetrack {

// For some points of the bones, that angle as a length of arc; NaN where a point is not known.
using ArcsByImage = std::map<int, Eigen::ArrayXd>;

struct TimingScan {
  const ArcsByImage& reference;  // camera 1's
  const ArcsByImage& own;
  const CameraCorrection& current;  // of this camera, with times as camera 1's images
  double tolerance = 0;             // the error of an arc
  int most_delay_frames = 0;
};

struct Timing {
  double delay_frames = 0;  // to within an eighth of a frame
  std::vector<DelayJump> jumps;
  double arc_offset = 0;           // by which all the camera's arcs are too long, as when it has been tilted
  std::vector<int> unsure_images;  // which may lie on either side of a jump
};

// Nothing unless it explains the arcs far better than the current timing does.
std::optional<Timing> ScanTiming(const TimingScan& scan);

}  // namespace bonetrack
