#pragma once

#include <set>

#include "tracking/adjust/timing_scan.h"
#include "tracking/sequence/ledger.h"

namespace bonetrack {

// Whether many of these steps' fits are torn between their views.
bool ViewsAtOdds(const Ledger& ledger, const StepRange& steps);

// Finds the errors of timing and aim that are too large for a fit of both views to bridge.
class Retimer {
 public:
  explicit Retimer(Ledger& ledger) : ledger_(ledger) {}

  // Follows the bones through these steps in each camera by itself.
  void FollowEachCamera(const StepRange& steps, const std::stop_token& stop);
  // From those fits, and the ledger's for other images.
  std::optional<Timing> Scan(int camera) const;

 private:
  // By step.
  using Poses = std::map<int, std::map<int, Pose>>;

  // Where a camera that is out of step may show a bone.
  std::vector<Pose> FreshStarts(int task, int step, const Poses& leader) const;
  Poses FollowCamera(int camera, const StepRange& steps, const Poses& leader, const std::stop_token& stop);
  ArcsByImage Arcs(int camera, int other_camera) const;

  Ledger& ledger_;
  std::map<ImageId, std::map<int, Pose>> camera_from_bone_;  // by task
};

}  // namespace bonetrack
