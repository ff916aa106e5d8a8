#pragma once

#include "tracking/cost/view_cost.h"

namespace bonetrack {

// A bone in a frame.
struct Sighted : Placed {
  int frame = 0;
};

struct Probe : Sighted {
  int level = 0;
  Loss loss = Loss::kCorrelation;
  BoneModel* model = nullptr;  // in place of the scene's
};

// The objective of one bone in one frame: the mean over the cameras that show anything.
struct Match {
  std::vector<ViewCost> views;  // per camera
  double value = 1;
  Vec6 gradient = Vec6::Zero();
  Mat6 hessian = Mat6::Zero();

  double Cost() const;  // the value that Loss::kCorrelation gives
  double Evidence() const;
  // Over the part that is seen; nothing where less than this share of the bone is, in every camera.
  std::optional<double> SeenCorrelation(double least_seen_share) const;
  std::vector<double> CameraCosts() const;  // as they are reported
};

// A probe's query in each camera that has an image for its frame. Of `neighbours`, the other bones of that
// frame count.
std::vector<ViewQuery> QueriesOf(Scene& scene, std::span<const Probe> probes,
                                 std::span<const Sighted> neighbours, std::vector<size_t>* owners = nullptr);

// Probes of one bone and level should be adjacent. Throws FileError.
std::vector<Match> MatchProbes(Scene& scene, std::span<const Probe> probes,
                               std::span<const Sighted> neighbours, Wanted wanted);

// The cost as it is reported: of the plain model by itself, at the middle stage.
Probe ReportedProbe(Scene& scene, const Sighted& bone);
std::vector<Match> MatchAlone(Scene& scene, int frame, int bone, std::span<const Pose> poses);

// m' M m is about the square of how far a motion m moves the bone's shadows in these cameras, in lab units.
Mat6 ShadowMetric(Scene& scene, const Placed& placed, std::span<const ViewCost> views);

}  // namespace bonetrack
