#include "tracking/quality/judge.h"

#include <fmt/core.h>

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "tracking/quality/notes.h"
#include "tracking/quality/uncertainty.h"

namespace bonetrack {
namespace {

double RightLength(Scene& scene, int bone) {
  const QualityOptions& options = scene.options().quality;
  const BoneShape& shape = scene.Shape(bone);
  return std::max(options.right_voxels * std::max(shape.voxel, scene.layout().finest_pixel),
                  options.right_sizes * shape.size);
}

double WorstDeviation(const Mat3& covariance) {
  return std::sqrt(std::max(
      0.0, Eigen::SelfAdjointEigenSolver<Mat3>().computeDirect(covariance).eigenvalues().maxCoeff()));
}

// The covariance of the displacement of the bone's points, averaged over them.
Mat3 PointCovariance(const BoneShape& shape, const Pose& pose, const Mat6& covariance) {
  Mat3 points = covariance.topLeftCorner<3, 3>();
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 direction = shape.axes.col(axis);
    const Vec3 arm = std::sqrt(direction.dot(shape.spread * direction)) * (pose.linear() * direction);
    const Mat3 lever = Mat3::Identity().colwise().cross(arm);
    points += lever * covariance.bottomRightCorner<3, 3>() * lever.transpose();
  }
  return points;
}

// A model that turns the bone misfits it, which the patches' shared scatter has counted already. One that
// shifts it along its shaft may fit perfectly.
Mat6 WithModelBias(const Mat6& shared_scatter, const Mat6& bias) {
  const double counted = shared_scatter.diagonal().tail<3>().sum();
  const double whole = bias.diagonal().tail<3>().sum();
  Vec6 beyond = Vec6::Ones();
  beyond.tail<3>().setConstant(whole > counted ? std::sqrt(1 - counted / whole) : 0);
  return shared_scatter + beyond.asDiagonal() * bias * beyond.asDiagonal();
}

std::vector<int> CamerasThatSee(Scene& scene, const Match& match) {
  std::vector<int> cameras;
  for (int camera = 0; camera < std::ssize(match.views); ++camera) {
    if (match.views[camera].seen >= scene.options().quality.least_seen_share) cameras.push_back(camera);
  }
  return cameras;
}

void SetUncertainty(Scene& scene, const FrameFit& found, const Mat6& covariance, Fit& fit) {
  const BoneShape& shape = scene.Shape(found.bone);
  const Mat3 points = PointCovariance(shape, found.lab_from_bone, covariance);
  fit.uncertainty_length = WorstDeviation(points);
  fit.uncertainty_degrees = Degrees(WorstDeviation(covariance.bottomRightCorner<3, 3>()));
  const std::vector<int> cameras = CamerasThatSee(scene, found.match);
  if (cameras.size() != 1) return;
  const Vec3 ray = found.lab_from_bone * shape.centroid - scene.cameras()[cameras.front()].Source();
  const Vec3 along = ray.normalized();
  const Mat3 across = Mat3::Identity() - along * along.transpose();
  fit.uncertainty_in_plane = WorstDeviation(across * points * across);
  fit.uncertainty_in_depth = std::hypot(std::sqrt(along.dot(points * along)),
                                        scene.options().quality.scale_error_share * ray.norm());
  fit.uncertainty_length = std::max(*fit.uncertainty_length, *fit.uncertainty_in_depth);
}

bool Precise(Scene& scene, const Fit& fit, const std::optional<double>& length) {
  const QualityOptions& options = scene.options().quality;
  return length && options.sure_deviations * *length < RightLength(scene, fit.bone) &&
         options.sure_deviations * *fit.uncertainty_degrees < options.right_degrees;
}

}  // namespace

std::optional<int> PoorCamera(Scene& scene, const Match& match, std::span<const double> usual) {
  const std::vector<int> cameras = CamerasThatSee(scene, match);
  double best = 0;
  for (const int camera : cameras) best = std::max(best, match.views[camera].correlation);
  for (const int camera : cameras) {
    const double expected = std::max(best, usual.empty() ? 0 : usual[camera]);
    const double chance = scene.options().search.chance_correlation;
    const double share = scene.options().quality.usual_share;
    // A wrong pose that misfits a camera in most frames scrapes through in a few.
    const bool usually_poor =
        !usual.empty() && usual[camera] > 0 && usual[camera] < share * std::ranges::max(usual);
    if (match.views[camera].correlation < (usually_poor ? chance : std::min(chance, share * expected)))
      return camera;
  }
  return std::nullopt;
}

bool FitsClosely(Scene& scene, const Match& match) {
  return std::ranges::all_of(CamerasThatSee(scene, match), [&](int camera) {
    return match.views[camera].slide_pixels < scene.options().quality.close_slide_pixels;
  });
}

bool Disagree(Scene& scene, int bone, const Pose& a, const Pose& b) {
  constexpr double kShare = 0.7;  // of the limits, which leaves the rest for the better pose's own error
  const PoseError error = Difference(a, b, scene.Shape(bone).points);
  return error.distance > kShare * RightLength(scene, bone) ||
         error.degrees > kShare * scene.options().quality.right_degrees;
}

void Doubt(Fit& fit, const std::string& why) {
  if (fit.status != FitStatus::kOk) return;
  fit.status = FitStatus::kDoubtful;
  fit.note = why;
}

Fit Judge(Scene& scene, const FrameFit& found, const Context& context) {
  Fit fit = {.frame = found.frame,
             .bone = found.bone,
             .status = FitStatus::kOk,
             .lab_from_bone = found.lab_from_bone,
             .camera_costs = found.camera_costs};
  if (!context.doubt.empty()) Doubt(fit, context.doubt);
  if (const std::optional<int> camera = PoorCamera(scene, found.match, context.usual))
    Doubt(fit, fmt::format("poor match in camera {}; check whether something hides the bone", *camera + 1));
  if (const std::optional<Mat6> scatter = ScatterCovariance(found.match)) {
    // Each cause is added in turn, so that the note can name the one that is too much.
    const QualityOptions& options = scene.options().quality;
    const double shared_share = (std::pow(options.shared_error_factor, 2) - 1) *
                                std::max(options.least_shared_share, 1 - context.fresh_share);
    Mat6 covariance = context.smoothed.value_or(*scatter) +
                      WithModelBias(shared_share * *scatter, context.model_bias) + context.shared_covariance;
    SetUncertainty(scene, found, covariance, fit);
    if (!Precise(scene, fit, fit.uncertainty_length))
      Doubt(fit, Precise(scene, fit, fit.uncertainty_in_plane) ? notes::kInPlane : notes::kImprecise);
    const auto add = [&](const Mat6& more, const char* note) {
      covariance += more;
      SetUncertainty(scene, found, covariance, fit);
      if (!Precise(scene, fit, fit.uncertainty_length)) Doubt(fit, note);
    };
    if (context.withheld) add(*context.withheld * context.withheld->transpose(), notes::kAsCalibrated);
    // The fit lies between the views. What sets them apart errs about as much in the ways that they cannot
    // see.
    const double apart = ViewsApart(scene, found, found.match);
    // Views that fall out in part of a trial may be a frame apart, which mostly shows as a wrong depth.
    if (context.usual_apart &&
        apart > scene.options().adjust.views_apart_pixels * scene.Pixel(found.bone, Stage::kFine) +
                    options.sure_deviations *
                        (*context.usual_apart + WorstDeviation(scatter->topLeftCorner<3, 3>())))
      add(found.velocity * found.velocity.transpose(), notes::kViewsDisagree);
    add((Vec6() << Vec3::Constant(apart * apart / 4), Vec3::Zero()).finished().asDiagonal(),
        notes::kViewsDisagree);
  } else {
    Doubt(fit, notes::kImprecise);
  }
  if (!found.settled) Doubt(fit, notes::kUnsettled);
  return fit;
}

}  // namespace bonetrack
