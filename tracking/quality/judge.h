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
  std::optional<double> usual_apart;      // ViewsApart in the trial's better frames
  std::optional<Mat6> smoothed;           // the covariance of its noise, where neighbouring frames reduce it
  double fresh_share = 0;                 // of its patches' scatter: the part that is new in each frame
  Mat6 shared_covariance = Mat6::Zero();  // from the cameras' corrections and timing
  Mat6 model_bias = Mat6::Zero();         // the covariance of what the bone's learned model leaves
  std::optional<Vec6> withheld;  // the motion by which corrections that were turned off would move it
};

// Gives a pose its status, note and uncertainty. docs/method.md explains the tests.
Fit Judge(Scene& scene, const FrameFit& found, const Context& context);

// A camera that sees the bone, but matches it far worse than another does, or than `usual` has it. It says
// nothing about the pose, however sure its patches are.
std::optional<int> PoorCamera(Scene& scene, const Match& match, std::span<const double> usual);

// Whether the bone's edges lie so close to the radiographs' that no other volume could do noticeably better.
bool FitsClosely(Scene& scene, const Match& match);

// Whether two poses are too far apart for both to be right.
bool Disagree(Scene& scene, int bone, const Pose& a, const Pose& b);

// Lowers an ok fit to doubtful.
void Doubt(Fit& fit, const std::string& why);

}  // namespace bonetrack
