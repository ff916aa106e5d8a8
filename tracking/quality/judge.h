#pragma once

#include <optional>
#include <string>

#include "core/fit.h"
#include "tracking/search/frame_fit.h"

namespace bonetrack {

// What is known about a fitted pose, beyond its own frame.
struct Context {
  std::string doubt;                      // about the stretch or the track that it belongs to
  std::span<const double> usual;          // each camera's correlation over the trial; empty if unknown
  std::optional<Mat6> smoothed;           // the covariance of its noise, where neighbouring frames reduce it
  Mat6 shared_covariance = Mat6::Zero();  // from the cameras' corrections and the bone's model
  Vec6 withheld = Vec6::Zero();  // the motion by which corrections that were turned off would move it
};

// Gives a pose its status, note and uncertainty. docs/method.md explains the tests.
Fit Judge(Scene& scene, const FrameFit& found, const Context& context);

// Whether two poses are too far apart for both to be right.
bool Disagree(Scene& scene, int bone, const Pose& a, const Pose& b);

// Lowers an ok fit to doubtful.
void Doubt(Fit& fit, const std::string& why);

}  // namespace bonetrack
