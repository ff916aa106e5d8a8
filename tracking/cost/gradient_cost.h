#pragma once

#include <span>
#include <vector>

#include "tracking/model/scene.h"

namespace bonetrack {

// A shift, then a rotation vector, in lab axes about a bone's centroid.
using Vec6 = Eigen::Matrix<double, 6, 1>;
using Mat6 = Eigen::Matrix<double, 6, 6>;

struct Placed {
  int bone = 0;
  Pose lab_from_bone = Pose::Identity();
};

struct Probe : Placed {
  int level = 0;
  // Weighs patches by how well they match instead of by their contrast: more accurate, but only close to the
  // fit.
  bool by_likelihood = false;
  bool alone = false;  // leaves the neighbours out
  bool dry = false;    // see Scene::AtLevel. Probes that are not alone must all agree on it
};

struct CameraMatch {
  double cost = 1;  // 1 - correlation, over the part that is seen
  // 1 where the radiograph shows all of the DRR's edges equally strongly, whatever noise it adds to them.
  double evenness = 0;
  double seen = 0;  // the share of the bone that lies on pixels with data
  // With slopes: the mean pixels by which patches would slide on their own. Noise and clutter raise the cost;
  // a wrong shape raises this too.
  double strain = 0;

  // The rest counts as unmatched, so that leaving the view never helps.
  double Whole() const { return seen * cost + (1 - seen) * std::max(1.0, cost); }
};

struct Match {
  std::vector<CameraMatch> cameras;
  double rank = 1;  // the mean of Whole() over the cameras that show anything
  Vec6 slope = Vec6::Zero();
  Mat6 hessian = Mat6::Zero();
  Mat6 scatter = Mat6::Zero();  // of the patches' slopes
};

// The patch gradient correlation of each probe, with the shadows of the other bones among `neighbours` added
// to its own. Probes of one bone and level should be adjacent.
std::vector<Match> MatchGradients(Scene& scene, int frame, std::span<const Probe> probes,
                                  std::span<const Placed> neighbours, bool slopes);

// The share of a shadow's box that lies on the detector.
double ShareOnDetector(const Eigen::AlignedBox2d& shadow, const Camera& camera);

// Runs every kernel once, so that none is compiled in the middle of timed work.
void WarmUp(Scene& scene, int bone);

}  // namespace bonetrack
