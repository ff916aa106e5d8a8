#pragma once

#include <array>
#include <vector>

#include "core/volume.h"

namespace bonetrack {

// What rays integrate: a grid of densities whose outermost voxels are all 0.
struct Density {
  std::array<int, 3> size = {};
  Eigen::Affine3d bone_from_index = Eigen::Affine3d::Identity();  // scales and shifts only
  std::vector<float> values;                                      // x fastest

  size_t Index(int x, int y, int z) const { return (static_cast<size_t>(z) * size[1] + y) * size[0] + x; }
  Vec3 Spacing() const { return bone_from_index.linear().diagonal().cwiseAbs(); }
};

// The occupied part of a volume, as (value - background) / full_scale where the value is not 0.
Density MakeDensity(const Volume& volume, double background = 0);

// Averaged into voxels of this size along each axis whose voxels are smaller.
Density Coarsened(const Density& density, double spacing);

}  // namespace bonetrack
