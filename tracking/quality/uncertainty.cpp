#include "tracking/quality/uncertainty.h"

namespace bonetrack {
namespace {

Mat6 SumOverViews(const Match& match, Mat6 ViewCost::* member) {
  Mat6 sum = Mat6::Zero();
  for (const ViewCost& view : match.views) sum += view.*member;
  return sum;
}

}  // namespace

// The patches' gradients cancel at the fit. How widely they scatter, over the curvature, is how far it could
// move.
std::optional<double> Dispersion(const Match& match) {
  const Eigen::LDLT<Mat6> curvature(SumOverViews(match, &ViewCost::hessian));
  if (!(curvature.vectorD().minCoeff() > 0)) return std::nullopt;
  const double dispersion = curvature.solve(SumOverViews(match, &ViewCost::scatter)).trace() / 6;
  return std::isfinite(dispersion) && dispersion > 0 ? std::optional(dispersion) : std::nullopt;
}

std::optional<Mat6> ScatterCovariance(const Match& match) {
  const std::optional<double> dispersion = Dispersion(match);
  if (!dispersion) return std::nullopt;
  return *dispersion * SumOverViews(match, &ViewCost::hessian).ldlt().solve(Mat6::Identity());
}

std::optional<double> FreshShare(const Match& before, const Match& after) {
  constexpr double kMedianChiSquare = 5.35;  // with six degrees of freedom
  Vec6 change = Vec6::Zero();
  Mat6 covariance = Mat6::Zero();
  for (const Match* match : {&before, &after}) {
    const std::optional<double> dispersion = Dispersion(*match);
    const ViewCost& first = match->views.front();
    if (!dispersion || !(first.evidence > 0 && first.evidence < match->Evidence())) return std::nullopt;
    const Eigen::LDLT<Mat6> all(SumOverViews(*match, &ViewCost::hessian));
    Vec6 gradient = Vec6::Zero();
    for (const ViewCost& view : match->views) gradient += view.gradient;
    change = first.gradient - first.hessian * all.solve(gradient) - change;
    covariance += *dispersion * (first.hessian - first.hessian * all.solve(first.hessian));
  }
  const double share = change.dot(covariance.ldlt().solve(change)) / kMedianChiSquare;
  return std::isfinite(share) ? std::optional(share) : std::nullopt;
}

Vec6 OwnStep(const ViewCost& view) {
  constexpr double kRidge =
      1e-3;  // of the mean curvature, so that depth, which a view hardly sees, stays put
  Mat6 hessian = view.hessian;
  if (!(hessian.trace() > 0)) return Vec6::Zero();
  hessian.diagonal().head<3>().array() += kRidge * hessian.diagonal().head<3>().mean();
  hessian.diagonal().tail<3>().array() += kRidge * hessian.diagonal().tail<3>().mean();
  return -hessian.ldlt().solve(view.gradient);
}

double ViewsApart(Scene& scene, const Placed& placed, const Match& match) {
  const Vec3 centroid = placed.lab_from_bone * scene.Shape(placed.bone).centroid;
  double apart = 0;
  for (size_t a = 0; a < match.views.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      if (std::min(match.views[a].seen, match.views[b].seen) < scene.options().quality.least_seen_share)
        continue;
      const Vec3 normal =
          (centroid - scene.cameras()[a].Source()).cross(centroid - scene.cameras()[b].Source()).normalized();
      apart = std::max(apart,
                       std::abs(normal.dot((OwnStep(match.views[a]) - OwnStep(match.views[b])).head<3>())));
    }
  }
  return apart;
}

}  // namespace bonetrack
