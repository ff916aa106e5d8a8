#pragma once

#include <string>

#include "tracking/search/frame_fit.h"

namespace bonetrack {

// Says so if the bone fits clearly better with its volume mirrored or stretched, or the cameras swapped. Each
// can match one camera perfectly and another fairly well, so only this comparison gives it away.
std::string DoubtAboutInputs(Scene& scene, const FrameFit& fit, std::span<const Sighted> neighbours,
                             const std::stop_token& stop);

}  // namespace bonetrack
