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

// The rivals are at their minima, the best first.
Contest Decide(Scene& scene, const FrameFit& fit, std::span<const Hypothesis> rivals);

// Sets fits of one frame against their look-alikes and the rivals that their searches met.
std::vector<Contest> Challenge(Scene& scene, std::span<const FrameFit> fits,
                               std::span<const Sighted> neighbours, const std::stop_token& stop);

inline Hypothesis StartAt(const Sighted& bone, const Pose& pose) {
  return {{{bone.bone, pose, bone.velocity}, bone.frame}};
}

// Of the winner of a knock-out among one bone's starts, of which there is at least one.
double BestEvidence(Scene& scene, std::vector<Hypothesis> starts, std::span<const Sighted> neighbours,
                    const std::stop_token& stop);

}  // namespace bonetrack
