#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "tracking/model/scene.h"

namespace bonetrack {

struct SurveyRequest {
  int frame = 0;
  int bone = 0;
  Vec3 centre = Vec3::Zero();                   // where the templates are rendered, which sets their scale
  std::span<const std::optional<Vec2>> clicks;  // as in LocateRequest
};

// The centres worth a survey, likeliest first: the middle of what several cameras share, or a range of depths
// before a single one.
std::vector<Vec3> SurveyCentres(Scene& scene, int frame, int bone);

// Rough poses at which a bone's shadows resemble the radiographs, over all orientations and positions:
// varied, and best first.
std::vector<Pose> Survey(Scene& scene, const SurveyRequest& request, const std::stop_token& stop);

}  // namespace bonetrack
