#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/pose.h"

namespace bonetrack {

enum class FitStatus { kOk, kDoubtful, kLost, kOutOfView };

// "ok", "doubtful", "lost" or "out_of_view".
std::string_view StatusName(FitStatus status);
std::optional<FitStatus> StatusFromName(std::string_view name);

// What tracking found for one bone in one frame: a row of the report.
struct Fit {
  int frame = 0;
  int bone = 0;
  FitStatus status = FitStatus::kLost;
  std::optional<Pose> lab_from_bone;  // present when ok or doubtful
  std::vector<double> camera_costs;   // empty when nothing could be scored
  // One standard deviation, along the worst direction. Lengths are in lab units.
  std::optional<double> uncertainty_length;
  std::optional<double> uncertainty_degrees;
  // To the nearest other bone, negative when inside it. Only measured with the contact option.
  std::optional<double> closest_distance;
  std::string note;  // why the status is not ok

  // The sum over cameras.
  std::optional<double> Cost() const;
};

// By frame, then bone.
void SortFits(std::vector<Fit>& fits);

// Such as "3-7, 12", for the frames of a bone's fits that have this status. The fits must be in order.
std::string FramesWithStatus(std::span<const Fit> fits, int bone, FitStatus status);

}  // namespace bonetrack
