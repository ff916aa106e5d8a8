#pragma once

#include <vector>

#include "core/pose.h"

namespace bonetrack {

// What one view says about a bone's pose at its own time: minus its log-likelihood is about g.m + m.H m / 2,
// for the motion m from `pose`.
struct Observation {
  double time = 0;
  Pose pose = Pose::Identity();
  Vec6 gradient = Vec6::Zero();
  Mat6 hessian = Mat6::Zero();
};

// A bone's motion: poses at evenly spaced times, and polynomials between them.
class Trajectory {
 public:
  // `interval` may be negative. `pivot` is in the bone frame.
  Trajectory(std::vector<Pose> knots, double first_time, double interval, Vec3 pivot);

  // Moves the knots to where the observations and the motion's own smoothness put them. How smooth it is
  // comes from the data, and may lapse for a few frames, as at an impact.
  void Fit(std::span<const Observation> observations);

  const Pose& knot(int index) const { return knots_[index]; }
  // Of a knot's pose, after a fit. Empty if the observations left the motion open.
  const std::vector<Mat6>& covariances() const { return covariances_; }

  Pose At(double time) const;
  // About how wrong that is, as a motion: what a polynomial of lower degree would change.
  Vec6 InterpolationError(double time) const;

 private:
  // A weighted sum of neighbouring knots, as motions from one of them.
  struct Stencil {
    int first = 0;
    int base = 0;
    Eigen::Matrix<double, Eigen::Dynamic, 1, 0, 6> weights;
  };

  Stencil StencilAt(double time, int points) const;
  Vec6 Sum(const Stencil& stencil) const;

  std::vector<Pose> knots_;
  double first_time_;
  double interval_;
  Vec3 pivot_;
  std::vector<Mat6> covariances_;
};

}  // namespace bonetrack
