#pragma once

#include <optional>

#include "core/fit.h"
#include "tracking/search/descent.h"

namespace bonetrack {

// What is known about a fitted pose. The matches are at the middle stage.
struct Evidence {
  Hypothesis fitted;                 // with its last match at the fine stage
  Match alone;                       // the costs that are reported
  Match among;                       // with the other bones' shadows added
  bool continued = false;            // it lies where a sure fit in the frame before predicted it
  std::optional<double> rival_lead;  // by how much the best other minimum ranks worse
  bool outshone = false;
};

enum class Likeness { kPoor, kFair, kClear };

struct Outcome {
  Fit fit;
  Pose pose = Pose::Identity();  // where the search ended, whatever the status
  double rank = 1;               // of `among`
  double coarse_rank = 1;
  bool recognised = false;              // the radiographs show this bone here, though perhaps not precisely
  Likeness likeness = Likeness::kPoor;  // in the worst camera
  bool rivalled = false;                // another pose fits about as well
  bool followed = true;                 // this is where the lead's first start led
};

// Gives a pose its status, costs and uncertainty. docs/method.md explains the tests.
Outcome Judge(Scene& scene, int frame, const Evidence& evidence);

// Whether a match at the middle stage is good enough to be this bone at all.
bool Plausible(const Match& match);

// Whether some camera matches a later minimum far better than the first. The other side's bone gives itself
// away so: one pose suits each camera, and none suits both.
bool Outshone(std::span<const Hypothesis> minima);

// Whether two poses are too far apart for both to be right.
bool Disagree(Scene& scene, int bone, const Pose& a, const Pose& b);

// Lowers an ok fit to doubtful.
void Doubt(Fit& fit, const std::string& why);

}  // namespace bonetrack
