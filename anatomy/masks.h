#pragma once

#include <cstdint>
#include <vector>

#include "core/mesh.h"
#include "core/scan.h"

namespace bonetrack {

// Operations on binary images, done by VTK. Voxels are connected across their faces.

struct Mask {
  Index3 size = Index3::Zero();
  std::vector<uint8_t> inside;  // 0 or 1, column fastest
};

// Sets every voxel from which no background path leads to an edge of the box. So a shaft that one face of the
// box cuts is filled too.
Mask FillCavities(Mask mask);

// The same, also for cavities with openings up to about 2 * radius voxels wide.
Mask FillLeakyCavities(const Mask& mask, int radius);

struct Pieces {
  std::vector<uint16_t> labels;  // per voxel: 0, or 1 for the largest piece, 2 for the next...
  std::vector<IndexBox> boxes;   // per piece, in that order
  std::vector<size_t> voxel_counts;
};

Pieces FindPieces(const Mask& mask, int least_voxels);

// Halfway between the voxels inside and outside, in voxel indices. It is open where the mask meets its box.
Mesh MaskBoundary(const Mask& mask);

}  // namespace bonetrack
