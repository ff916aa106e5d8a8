#pragma once

#include <cstdint>
#include <vector>

#include "core/mesh.h"
#include "core/scan.h"

namespace bonetrack {

// A binary image. Voxels are connected across their faces.
struct Mask {
  Index3 size = Index3::Zero();
  std::vector<uint8_t> inside;  // 0 or 1, column fastest
};

// Sets every voxel from which no background path leads to an edge of the box. So a shaft that one face of the
// box cuts is filled too.
Mask FillCavities(Mask mask);

// Halfway between the voxels inside and outside, in voxel indices. It is open where the mask meets its box.
Mesh MaskBoundary(const Mask& mask);

}  // namespace bonetrack
