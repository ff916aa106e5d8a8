#include "core/warp.h"

namespace bonetrack {

Warp::Powers Warp::PowersAt(const Vec2& ray) const {
  const Vec2 place = ((ray - centre) / half_width).cwiseMax(-kReach).cwiseMin(kReach);
  const double u = place.x();
  const double v = place.y();
  Powers powers;
  powers << 1, u, v, u * u, u * v, v * v, u * u * u, u * u * v, u * v * v, v * v * v;
  return powers;
}

Vec2 Warp::Undo(const Vec2& shifted) const {
  constexpr int kRounds = 4;  // each divides the error by the warp's slope, which is a few per cent
  Vec2 ray = shifted;
  for (int round = 0; round < kRounds; ++round) ray = shifted - Shift(ray);
  return ray;
}

}  // namespace bonetrack
