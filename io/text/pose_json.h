#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/pose.h"

namespace bonetrack {

// The first three rows, as twelve numbers.
nlohmann::json PoseJson(const Pose& pose);
// Throws Error for one that is not rigid.
Pose JsonPose(const nlohmann::json& json);

}  // namespace bonetrack
