#pragma once

#include <stop_token>

#include "tracking/cost/gradient_cost.h"

namespace bonetrack {

// Whether the bone's mirror image fits clearly better near this pose. A mirrored bone can match one camera
// perfectly and another fairly well, so only this comparison gives it away.
bool MirrorFitsBetter(Scene& scene, int frame, const Placed& fitted, const std::stop_token& stop);

}  // namespace bonetrack
