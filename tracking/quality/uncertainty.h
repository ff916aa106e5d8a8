#pragma once

#include <optional>

#include "tracking/cost/match.h"

// All of these take a match of Loss::kLikelihood with its derivatives, at or near its minimum.
namespace bonetrack {

// What its Hessians must be divided by to be inverse covariances, if the patches' errors are independent.
// Nothing where the views leave the pose open.
std::optional<double> Dispersion(const Match& match);

// Of the pose, from that scatter alone.
std::optional<Mat6> ScatterCovariance(const Match& match);

// How much the views' pulls against each other change from one fit to the next, over what their scatter would
// give if it were all fresh noise. Near 0, the two frames share their errors. Nothing with one view.
std::optional<double> FreshShare(const Match& before, const Match& after);

// The motion that would take the bone to this view's own minimum.
Vec6 OwnStep(const ViewCost& view);

// How far apart the views would put the bone, across the plane of their rays: the one way in which two views
// can contradict each other about a place. In lab units; 0 with one view.
double ViewsApart(Scene& scene, const Placed& placed, const Match& match);

}  // namespace bonetrack
