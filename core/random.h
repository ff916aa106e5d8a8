#pragma once

#include <cstdint>
#include <random>

#include "core/pose.h"

namespace bonetrack {

// The same numbers from a seed with every standard library, which its distributions do not promise.
class Random {
 public:
  // Different streams of one seed are independent.
  explicit Random(uint64_t seed, uint64_t stream = 0) : engine_(seed * 0x9E3779B97F4A7C15 + stream) {}

  double Uniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  double Normal() {
    const double radius = std::sqrt(-2 * std::log(1 - Uniform()));
    return radius * std::cos(Uniform(0, 2 * std::numbers::pi));
  }
  Vec3 Direction() { return Vec3{Normal(), Normal(), Normal()}.normalized(); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace bonetrack
