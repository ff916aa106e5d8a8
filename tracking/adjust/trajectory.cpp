#include "tracking/adjust/trajectory.h"

#include <algorithm>

#include "core/statistics.h"
#include "tracking/adjust/banded_system.h"

namespace bonetrack {
namespace {

constexpr int kStencilPoints = 6;
// The fourth difference, which is 0 for any cubic, so that neither speed nor acceleration is resisted.
constexpr std::array<double, 5> kRoughness = {1, -4, 6, -4, 1};

// The prior on the fourth differences of either the shifts or the turns: Student's t, whose long tails let an
// impact through. Its scale is the one under which the data are likeliest.
class Smoothness {
 public:
  explicit Smoothness(const std::vector<double>& squares)
      : variance_(Median(squares).value_or(0) / 3 + 1e-20), least_variance_(kLeastShare * variance_) {
    for (const double square : squares) precisions_.push_back(PrecisionFor(square));
  }

  double precision(int index) const { return precisions_[index]; }

  // For each difference after a solve: its square, and the trace of its covariance.
  void Learn(const std::vector<double>& squares, const std::vector<double>& traces) {
    double sum = 0;
    double determined = 1;  // by the data rather than by this prior
    for (size_t i = 0; i < squares.size(); ++i) {
      sum += precisions_[i] * variance_ * squares[i];
      determined += std::max(0.0, 3 - precisions_[i] * traces[i]);
    }
    const double shrink = std::min(1.0, std::max(least_variance_, sum / determined) / variance_);
    variance_ = std::max(least_variance_, sum / determined);
    for (size_t i = 0; i < squares.size(); ++i)
      precisions_[i] = PrecisionFor(squares[i] + shrink * traces[i]);
  }

 private:
  static constexpr double kFreedoms = 4;  // the usual choice for long tails with a finite variance
  static constexpr double kLeastShare =
      1e-4;  // of the unsmoothed variance; it averages over about ten frames

  double PrecisionFor(double square) const { return (kFreedoms + 3) / (kFreedoms * variance_ + square); }

  double variance_;
  double least_variance_;
  std::vector<double> precisions_;
};

}  // namespace

Trajectory::Trajectory(std::vector<Pose> knots, double first_time, double interval, Vec3 pivot)
    : knots_(std::move(knots)), first_time_(first_time), interval_(interval), pivot_(std::move(pivot)) {}

// Lagrange's polynomial through the nearest knots; through fewer beyond the ends, where it would swing.
Trajectory::Stencil Trajectory::StencilAt(double time, int points) const {
  const int count = static_cast<int>(knots_.size());
  const double place = (time - first_time_) / interval_;
  const int base = std::clamp(static_cast<int>(std::lround(place)), 0, count - 1);
  if (place == base) return {base, base, Eigen::VectorXd::Ones(1)};
  points = std::min(count, place < 0 || place > count - 1 ? points - 1 : points);
  const int first = std::clamp(static_cast<int>(std::floor(place)) + 1 - points / 2, 0, count - points);
  Stencil stencil = {first, base, Eigen::VectorXd::Ones(points)};
  for (int i = 0; i < points; ++i) {
    for (int j = 0; j < points; ++j) stencil.weights[i] *= i == j ? 1 : (place - first - j) / (i - j);
  }
  return stencil;
}

Vec6 Trajectory::Sum(const Stencil& stencil) const {
  Vec6 sum = Vec6::Zero();
  for (int i = 0; i < stencil.weights.size(); ++i) {
    if (stencil.first + i != stencil.base)
      sum += stencil.weights[i] * MotionBetween(knots_[stencil.base], knots_[stencil.first + i], pivot_);
  }
  return sum;
}

Pose Trajectory::At(double time) const {
  const Stencil stencil = StencilAt(time, kStencilPoints);
  return Moved(knots_[stencil.base], pivot_, Sum(stencil));
}

Vec6 Trajectory::InterpolationError(double time) const {
  return Sum(StencilAt(time, kStencilPoints)) - Sum(StencilAt(time, kStencilPoints - 1));
}

void Trajectory::Fit(std::span<const Observation> observations) {
  constexpr int kRounds = 6;            // the smoothness settles to within a factor that hardly moves a pose
  constexpr int kLeastDifferences = 4;  // from which to learn it
  const int count = static_cast<int>(knots_.size());
  const int differences = count - 4 >= kLeastDifferences ? count - 4 : 0;
  std::vector<Vec6> roughness(differences);
  std::array<std::vector<double>, 2> squares;  // of the shifts and of the turns
  const auto measure = [&] {
    squares = {};
    for (int i = 0; i < differences; ++i) {
      roughness[i] = Sum({i, i + 2, Eigen::VectorXd::Map(kRoughness.data(), kRoughness.size())});
      squares[0].push_back(roughness[i].head<3>().squaredNorm());
      squares[1].push_back(roughness[i].tail<3>().squaredNorm());
    }
  };
  measure();
  std::array<Smoothness, 2> priors = {Smoothness(squares[0]), Smoothness(squares[1])};
  covariances_.clear();
  for (int round = 0; round < kRounds; ++round) {
    BandedSystem system(count, kStencilPoints - 1);
    for (const Observation& seen : observations) {
      const Stencil stencil = StencilAt(seen.time, kStencilPoints);
      system.Add(stencil.first, {stencil.weights.data(), static_cast<size_t>(stencil.weights.size())},
                 seen.gradient + seen.hessian * MotionBetween(seen.pose, At(seen.time), pivot_),
                 seen.hessian);
    }
    for (int i = 0; i < differences; ++i) {
      const Vec6 precision =
          (Vec6() << Vec3::Constant(priors[0].precision(i)), Vec3::Constant(priors[1].precision(i)))
              .finished();
      system.Add(i, kRoughness, precision.cwiseProduct(roughness[i]), precision.asDiagonal());
    }
    if (!system.Solve()) return;
    covariances_.resize(count);
    for (int i = 0; i < count; ++i) {
      knots_[i] = Orthonormalised(Moved(knots_[i], pivot_, system.Step(i)));
      covariances_[i] = system.CovarianceOfSum(i, std::array{1.0});
    }
    measure();
    std::array<std::vector<double>, 2> traces;
    for (int i = 0; i < differences; ++i) {
      const Vec6 variances = system.CovarianceOfSum(i, kRoughness).diagonal();
      traces[0].push_back(variances.head<3>().sum());
      traces[1].push_back(variances.tail<3>().sum());
    }
    for (const int part : {0, 1}) priors[part].Learn(squares[part], traces[part]);
  }
}

}  // namespace bonetrack
