#pragma once

#include <string>

#include "tracking/search/frame_fit.h"

// A fit is judged against what else could explain the same radiographs, so that no fixed cost need suit all
// bones.
namespace bonetrack {

struct Contest {
  std::optional<Pose> better;  // a rival that clearly beats the fit
  std::string doubt;           // about the winner; empty if it stands out from all the others
};

// Sets fits of one frame against their look-alikes and the rivals that their searches met.
std::vector<Contest> Challenge(Scene& scene, std::span<const FrameFit> fits,
                               std::span<const Sighted> neighbours, const std::stop_token& stop);

// Says so if the bone fits clearly better with its volume mirrored or stretched, or the cameras swapped. Each can match one camera
// perfectly and another fairly well, so only this comparison gives it away.
std::string DoubtAboutInputs(Scene& scene, const FrameFit& fit, std::span<const Sighted> neighbours,
                             const std::stop_token& stop);

}  // namespace bonetrack
