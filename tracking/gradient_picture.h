#pragma once

#include "tracking/engine.h"
#include "tracking/gradient_cost.h"

namespace bonetrack {

// Engine::Compare for the gradient cost.
Comparison CompareGradients(Scene& scene, int frame, const Placed& placed, int camera);

}  // namespace bonetrack
