#pragma once

#include <functional>
#include <map>
#include <span>

#include "tracking/engine.h"

namespace bonetrack {

// Poses are at camera 1's times. A camera whose delay has a fraction saw the bones a little before or after,
// and these draw and score them there.

// Nothing for a frame without a pose, or outside the trial.
using PoseOfFrame = std::function<std::optional<Pose>(int frame)>;
// The series must outlive the result.
PoseOfFrame PosesOf(const PoseSeries& series);

// The frame's pose, moved along the track to the time of the image that serves it. `frame` must have a pose.
Pose PoseAtExposure(const Trial& trial, const CameraCorrection& camera, int bone, int frame,
                    const PoseOfFrame& poses);

// The same by bone, for those that have a pose in this frame.
std::map<int, Pose> PosesAtExposure(const Trial& trial, const CameraCorrection& camera, int frame,
                                    std::span<const PoseSeries> bones);

// The cost in each camera.
std::vector<double> ScoreAtExposures(Engine& engine, int frame, int bone, const PoseOfFrame& poses,
                                     const CostSettings& cost);

}  // namespace bonetrack
