#pragma once

#include "tracking/sequence/ledger.h"

// The whole-trial fit of the bones' motions, with the cameras and the models as they stand.
namespace bonetrack {

// Where a view's match was measured, as the rig now places it.
Pose MeasuredPose(const Scene& scene, const Match& match, int camera);

// Fits all the bones of these steps again, from where they are.
void Remeasure(Ledger& ledger, std::span<const int> steps, const std::stop_token& stop);

// Gives each pose the velocity of its trajectory.
void EstimateVelocities(Ledger& ledger, const StepRange& steps);

// Moves all poses onto their trajectories. One is first measured again if its velocity, or a corrected
// camera, has changed how its views lie to each other.
void SmoothMotion(Ledger& ledger, const std::stop_token& stop);

}  // namespace bonetrack
