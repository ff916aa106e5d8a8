#include "tracking/adjust/banded_system.h"

#include <Eigen/SparseCholesky>

namespace bonetrack {

BandedSystem::BandedSystem(int count, int reach)
    : width_(6 * reach + 5),
      lower_(Eigen::Index{6} * count, Eigen::Index{6} * count),
      gradient_(Eigen::VectorXd::Zero(lower_.rows())) {
  lower_.reserve(lower_.cols() * (width_ + 1));
  for (int column = 0; column < lower_.cols(); ++column) {
    lower_.startVec(column);
    for (int row = column; row < 6 * std::min(count, column / 6 + reach + 1); ++row)
      lower_.insertBack(row, column) = 0;
  }
  lower_.finalize();
}

void BandedSystem::Add(int first, std::span<const double> weights, const Vec6& gradient,
                       const Mat6& hessian) {
  for (int a = 0; a < std::ssize(weights); ++a) {
    gradient_.segment<6>(Eigen::Index{6} * (first + a)) += weights[a] * gradient;
    for (int column = 0; column < 6; ++column) {
      double* entry = lower_.valuePtr() + lower_.outerIndexPtr()[6 * (first + a) + column];
      for (int row = column; row < 6 * (std::ssize(weights) - a); ++row)
        *entry++ += weights[a] * weights[a + row / 6] * hessian(row % 6, column);
    }
  }
}

bool BandedSystem::Solve() {
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>, Eigen::Lower, Eigen::NaturalOrdering<int>> factors(
      lower_);
  const Eigen::VectorXd pivots = factors.vectorD();
  if (factors.info() != Eigen::Success || !(pivots.array() > 0).all()) return false;
  step_ = -factors.solve(gradient_);
  // Takahashi's recurrence gives the inverse within the band, from the last column back.
  const Eigen::SparseMatrix<double>& factor = factors.matrixL().nestedExpression();
  inverse_.setZero(2 * width_ + 1, lower_.cols());
  for (Eigen::Index j = lower_.cols() - 1; j >= 0; --j) {
    const int count = factor.outerIndexPtr()[j + 1] - factor.outerIndexPtr()[j];
    const auto below = Eigen::VectorXd::Map(factor.valuePtr() + factor.outerIndexPtr()[j], count);
    auto column = inverse_.col(j).segment(width_ + 1, count);
    for (int k = 0; k < count; ++k) column -= below[k] * inverse_.col(j + 1 + k).segment(width_ - k, count);
    inverse_(width_, j) = 1 / pivots[j] - below.dot(column);
    for (int k = 0; k < count; ++k) inverse_(width_ - 1 - k, j + 1 + k) = column[k];
  }
  return step_.allFinite();
}

Mat6 BandedSystem::CovarianceOfSum(int first, std::span<const double> weights) const {
  Mat6 covariance = Mat6::Zero();
  for (int a = 0; a < std::ssize(weights); ++a) {
    for (int b = 0; b < std::ssize(weights); ++b) {
      for (int column = 0; column < 6; ++column) {
        covariance.col(column) +=
            weights[a] * weights[b] *
            inverse_.col(6 * (first + b) + column).segment<6>(width_ + 6 * (a - b) - column);
      }
    }
  }
  return covariance;
}

}  // namespace bonetrack
