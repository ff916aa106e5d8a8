#pragma once

#include "tracking/cost/match.h"
#include "tracking/engine.h"

namespace bonetrack {

// Engine::Compare for the gradient cost.
Comparison CompareGradients(Scene& scene, int frame, const Placed& placed, int camera);

}  // namespace bonetrack
