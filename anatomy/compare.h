#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/trial.h"

namespace bonetrack {

// A frame in which the reference has a pose.
struct FrameError {
  int frame = 0;
  // Empty where the result has none, which counts as an infinite error.
  std::optional<PoseError> error;
  // Result minus reference, in lab axes: the shift of the bone's centroid, then the rotation vector in
  // degrees.
  std::array<double, 6> components = {};
};

// About 2,000 points of the bone: voxel centres, or a mesh's vertices.
std::vector<Vec3> ErrorPoints(const Bone& bone);

// Throws Error when the series differ in length.
std::vector<FrameError> CompareTracks(const PoseSeries& result, const PoseSeries& reference,
                                      std::span<const Vec3> bone_points);

// Bland and Altman's figures for one component.
struct Agreement {
  double bias = 0;
  double rms = 0;
  double lower = 0;  // bias -+ 1.96 standard deviations; NaN with fewer than two frames
  double upper = 0;
};

struct ErrorSummary {
  int frames = 0;
  int missing = 0;   // of those, without a result
  PoseError median;  // median and worst count missing frames as infinite
  PoseError worst;
  PoseError rms;  // from here on, over the frames that both have
  std::array<Agreement, 6> components;
  double share_within = 0;  // of all frames, from 0 to 1
};

ErrorSummary Summarise(std::span<const FrameError> errors, const PoseError& tolerance = {1, 2});

struct BoneErrors {
  std::string bone;
  std::vector<FrameError> frames;
};

std::string ErrorsCsv(std::span<const BoneErrors> bones, const std::string& length_unit = "mm");

}  // namespace bonetrack
