#pragma once

#include <array>
#include <filesystem>
#include <variant>

#include "anatomy/convert.h"
#include "core/trial.h"

namespace bonetrack {

// Anatomical axes are a pose, bone_from_axes: its columns are the axes and their origin in the bone frame.

// The origin, a point on the +x axis, and a point in the xy plane on the +y side.
using Landmarks = std::array<Vec3, 3>;

// Throws Error for points on one line.
Pose AxesFromLandmarks(const Landmarks& landmarks);

// At the centroid, with z along the bone's longest extent and x along the next. Of the four choices of sign,
// the one closest to `like`.
Pose PrincipalAxes(const Bone& bone, const Mat3& like = Mat3::Identity());

struct AxesChoice {
  // Nothing for the principal axes. A file is a .tfm that takes points from the axes to `space`, a .tra whose
  // first pose does so, or three points in Slicer's .mrk.json, which names its own space.
  std::variant<std::monostate, Landmarks, std::filesystem::path> source;
  Space space = Space::kBone;
  bool operator==(const AxesChoice&) const = default;
};

struct JointAxes {
  Pose reference = Pose::Identity();
  Pose moving = Pose::Identity();
  std::vector<std::string> warnings;
};

// Principal axes take the signs closest to the other bone's axes, as the two lay in the CT.
JointAxes ChooseJointAxes(const Bone& reference, const Bone& moving, const AxesChoice& reference_choice = {},
                          const AxesChoice& moving_choice = {});

}  // namespace bonetrack
