#pragma once

#include <Eigen/SparseCore>
#include <optional>

#include "core/pose.h"

namespace bonetrack {

// Normal equations for a row of motions, each coupled only to those within `reach` of it.
class BandedSystem {
 public:
  BandedSystem(int count, int reach);

  // Adds g.m + m.H m / 2, where m is the weighted sum of the motions from `first` on.
  void Add(int first, std::span<const double> weights, const Vec6& gradient, const Mat6& hessian);
  // False if they have no single minimum.
  bool Solve();

  // After a solve.
  Vec6 Step(int index) const { return step_.segment<6>(Eigen::Index{6} * index); }
  Mat6 CovarianceOfSum(int first, std::span<const double> weights) const;

 private:
  int width_;  // of the band, to each side of the diagonal
  Eigen::SparseMatrix<double> lower_;
  Eigen::VectorXd gradient_;
  Eigen::VectorXd step_;
  Eigen::MatrixXd inverse_;  // entry (i, j) is at (width_ + i - j, j)
};

}  // namespace bonetrack
