#pragma once

#include <array>

#include "gpu/density.h"

namespace bonetrack {

// A convex shape round a density's matter, outside which rays take no samples: the space between 13 pairs of
// planes, turned to the matter's principal axes.
struct Hull {
  static constexpr int kSlabs = 13;

  struct Slab {
    Vec3 normal;  // low <= normal . (x, y, z) <= high, in voxel indices
    double low = 0;
    double high = 0;
  };

  std::array<Slab, kSlabs> slabs;
  Eigen::Matrix3Xf corners;  // in the bone frame
};

Hull FitHull(const Density& density);

}  // namespace bonetrack
