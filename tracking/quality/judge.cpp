#include "tracking/quality/judge.h"

#include <fmt/core.h>

#include <Eigen/Eigenvalues>
#include <algorithm>

namespace bonetrack {
namespace {

constexpr double kLeastSeen = 0.15;
constexpr double kLostCost = 0.62;
constexpr double kClearCost = 0.4;
constexpr double kRightDegrees = 2;

// 1 mm for a wrist in a clinical CT.
double RightLength(Scene& scene, int bone) {
  return std::max(
      {2 * scene.Shape(bone).voxel, 2 * scene.layout().finest_pixel, scene.Shape(bone).size / 40});
}

double WorstDeviation(const Mat3& covariance) {
  return std::sqrt(std::max(
      0.0, Eigen::SelfAdjointEigenSolver<Mat3>().computeDirect(covariance).eigenvalues().maxCoeff()));
}

// The patches' slopes cancel at the fit. How widely they scatter, over the curvature, is how far the fit
// could move.
void AddUncertainty(const Match& match, Fit& fit) {
  const Eigen::LDLT<Mat6> curvature(match.hessian);
  if (!(curvature.vectorD().minCoeff() > 0)) return;
  const Mat6 covariance = curvature.solve(curvature.solve(match.scatter).transpose());
  if (!covariance.allFinite()) return;
  const double scale = 2;  // patches share some errors; docs/performance.md compares it with true ones
  fit.uncertainty_length = scale * WorstDeviation(covariance.topLeftCorner<3, 3>());
  fit.uncertainty_degrees = scale * Degrees(WorstDeviation(covariance.bottomRightCorner<3, 3>()));
}

// The cost where the bone is seen, or nothing where it is hardly seen at all.
std::optional<double> SeenCost(const Match& match) {
  double sum = 0;
  double weight = 0;
  for (const CameraMatch& camera : match.cameras) {
    if (camera.seen < kLeastSeen) continue;
    sum += camera.seen * camera.cost;
    weight += camera.seen;
  }
  return weight > 0 ? std::optional(sum / weight) : std::nullopt;
}

bool Precise(Scene& scene, const Fit& fit, double deviations) {
  return fit.uncertainty_length && deviations * *fit.uncertainty_length < RightLength(scene, fit.bone) &&
         deviations * *fit.uncertainty_degrees < kRightDegrees;
}

double BestCost(const Match& match) {
  double best = 1;
  for (const CameraMatch& camera : match.cameras)
    best = std::min(best, camera.seen >= kLeastSeen ? camera.cost : 1);
  return best;
}

// Other bones may clutter a view, so each has only to be fair; but one has to be clear. Metal is not even,
// since its edges fade where they cross dark tissue.
void JudgeLikeness(const Evidence& evidence, bool implant, Outcome& outcome) {
  constexpr double kFairCost = 0.55;
  constexpr double kFairImplantCost = 0.45;
  constexpr double kFairStrain = 0.28;
  constexpr double kFairEvenness = 0.66;
  constexpr double kClearEvenness = 0.88;
  bool clear = implant;
  bool all_clear = true;
  for (size_t camera = 0; camera < evidence.among.cameras.size(); ++camera) {
    const CameraMatch& middle = evidence.among.cameras[camera];
    const CameraMatch& fine = evidence.fitted.match.cameras[camera];
    if (middle.seen < kLeastSeen) continue;
    const bool alike = implant
                           ? middle.cost < kFairImplantCost
                           : std::min(middle.cost, fine.cost) < kFairCost && fine.evenness > kFairEvenness;
    if (!alike || middle.strain > kFairStrain)
      Doubt(outcome.fit, fmt::format("poor match in camera {}", camera + 1));
    clear = clear || fine.evenness > kClearEvenness;
    all_clear = all_clear && (implant || fine.evenness > kClearEvenness);
  }
  if (!clear) Doubt(outcome.fit, "no camera shows the bone clearly");
  if (outcome.fit.status == FitStatus::kOk) outcome.likeness = all_clear ? Likeness::kClear : Likeness::kFair;
}

}  // namespace

bool Plausible(const Match& match) { return SeenCost(match).value_or(1) < kLostCost; }

bool Outshone(std::span<const Hypothesis> minima) {
  return std::ranges::any_of(minima, [&](const Hypothesis& other) {
    for (size_t camera = 0; camera < other.match.cameras.size(); ++camera) {
      const CameraMatch& own = minima.front().match.cameras[camera];
      if (own.seen >= kLeastSeen && other.match.cameras[camera].Whole() < 0.5 * own.cost - 0.05) return true;
    }
    return false;
  });
}

bool Disagree(Scene& scene, int bone, const Pose& a, const Pose& b) {
  const PoseError error = Difference(a, b, scene.Shape(bone).points);
  return error.distance > 0.7 * RightLength(scene, bone) || error.degrees > 0.7 * kRightDegrees;
}

void Doubt(Fit& fit, const std::string& why) {
  if (fit.status != FitStatus::kOk) return;
  fit.status = FitStatus::kDoubtful;
  fit.note = why;
}

Outcome Judge(Scene& scene, int frame, const Evidence& evidence) {
  const Hypothesis& fitted = evidence.fitted;
  Outcome outcome = {.fit = {.frame = frame, .bone = fitted.bone},
                     .pose = Orthonormalised(fitted.lab_from_bone),
                     .rank = evidence.among.rank};
  Fit& fit = outcome.fit;
  for (const CameraMatch& camera : evidence.alone.cameras)
    fit.camera_costs.push_back(camera.seen > 0 ? camera.Whole() : kUnseenCost);
  const std::optional<double> cost = SeenCost(evidence.among);
  if (!cost || !Plausible(evidence.among)) {
    fit.status = cost ? FitStatus::kLost : FitStatus::kOutOfView;
    fit.note = cost ? "nothing here looks like this bone" : "no camera sees the bone";
    return outcome;
  }
  fit.status = FitStatus::kOk;
  fit.lab_from_bone = outcome.pose;
  AddUncertainty(fitted.match, fit);
  JudgeLikeness(evidence, scene.trial().bones[fit.bone].implant, outcome);
  // Something in front of the bone spoils the match, but a bone that was sure a frame ago is still the same
  // bone. What remains in view must then fix it well.
  if (fit.status != FitStatus::kOk && evidence.continued && Precise(scene, fit, 5) &&
      std::min(BestCost(evidence.among), BestCost(fitted.match)) < kClearCost) {
    fit.status = FitStatus::kOk;
    fit.note.clear();
  }
  outcome.recognised = fit.status == FitStatus::kOk;
  outcome.rivalled = evidence.outshone || (evidence.rival_lead && *evidence.rival_lead < 0.03);
  if (outcome.rivalled) Doubt(fit, "another pose fits about as well");
  if (!Precise(scene, fit, 3)) Doubt(fit, "the radiographs do not fix the pose closely");
  if (!fitted.settled) Doubt(fit, "the search did not settle");
  return outcome;
}

}  // namespace bonetrack
