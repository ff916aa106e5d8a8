#pragma once

#include <array>
#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include "core/random.h"
#include "tracking/cost/match.h"
#include "tracking/track.h"

namespace bonetrack {

// The classic searches vary a translation and a rotation vector in degrees, both 0 at the start.
struct SearchPoint {
  Vec6 offsets = Vec6::Zero();
  double value = 0;
};

using BatchObjective = std::function<std::vector<double>(std::span<const Vec6>)>;

// Each epoch is one batch. The result is never worse than the start.
SearchPoint Swarm(const BatchObjective& objective, const SwarmSettings& settings, Random& random,
                  const std::stop_token& stop = {});

// Nelder-Mead. With `look_ahead`, the four points that a step may need are scored in one batch, which changes
// nothing but the time.
SearchPoint Simplex(const BatchObjective& objective, const Vec6& start, const std::array<double, 6>& steps,
                    bool look_ahead, const std::stop_token& stop = {});

// Runs the request's search for one bone in one frame; Method::kAuto stands for the simplex.
Pose SearchClassically(Engine& engine, const TrackRequest& request, int frame, const Placed& start,
                       const Vec3& pivot, std::span<const Placed> obstacles, const std::stop_token& stop);

}  // namespace bonetrack
