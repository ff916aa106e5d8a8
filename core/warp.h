#pragma once

#include "core/pose.h"

namespace bonetrack {

// Smooth distortion, such as an image intensifier's pincushion and S-curve. It works on rays (x / z, y / z)
// in camera axes, so it holds on any grid of pixels: the pixel to which the calibration gives `ray` really
// shows ray + Shift(ray).
struct Warp {
  static constexpr int kTerms = 10;
  static constexpr float kReach = 1.5;  // of u and v; a polynomial must not run away beyond the detector
  using Powers = Eigen::Matrix<double, kTerms, 1>;
  using Terms = Eigen::Matrix<double, 2, kTerms>;

  Vec2 centre = Vec2::Zero();  // the ray of the detector's middle
  double half_width = 1;       // of the detector, in rays
  Terms terms = Terms::Zero();

  // 1, u, v, u², uv, v², u³, u²v, uv², v³, where (u, v) = (ray - centre) / half_width.
  Powers PowersAt(const Vec2& ray) const;
  Vec2 Shift(const Vec2& ray) const { return terms * PowersAt(ray); }
  // The ray that is shifted onto this one.
  Vec2 Undo(const Vec2& shifted) const;

  bool operator==(const Warp&) const = default;
};

}  // namespace bonetrack
