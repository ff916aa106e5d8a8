#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "tracking/cost/gradient_cost.h"

namespace bonetrack {

// A pose on its way to the nearest minimum of the gradient cost.
struct Hypothesis : Placed {
  Match match;           // from before the last step
  bool settled = false;  // that step was below the tolerance
  int votes = 1;         // how many starts ended here
};

struct Descent {
  Stage stage = Stage::kCoarse;
  int most_steps = 10;
  double tolerance = 0.1;  // pixels
  bool by_likelihood = false;
  bool together = false;  // the hypotheses are different bones, and each other's neighbours
  bool dry = false;
  bool contact = false;
  std::span<const Placed> neighbours;
  std::span<const Placed> obstacles;  // for contact only
};

// Gauss-Newton on all the hypotheses at once: each step is one batch. Those of one bone should be adjacent.
void Descend(Scene& scene, int frame, std::span<Hypothesis> hypotheses, const Descent& descent,
             const std::stop_token& stop = {});

// Sorts by bone, then best first, and keeps at most `count` for each bone that lie `pixels` apart at that
// stage.
void KeepBest(Scene& scene, std::vector<Hypothesis>& hypotheses, size_t count, Stage stage, double pixels);

}  // namespace bonetrack
