#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "tracking/model/scene.h"

namespace bonetrack {

// Rough poses at which a bone's shadows resemble the radiographs, over all orientations and positions: at
// most `count`, varied, and best first. `clicks` is as in LocateRequest.
std::vector<Pose> Survey(Scene& scene, int frame, int bone, std::span<const std::optional<Vec2>> clicks,
                         size_t count, const std::stop_token& stop);

}  // namespace bonetrack
