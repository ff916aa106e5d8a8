#pragma once

#include <cstdint>
#include <vector>

#include "core/mask.h"
#include "core/scan.h"

namespace bonetrack {

// Operations on binary images, done by VTK. Voxels are connected across their faces.

// As FillCavities, also for cavities with openings up to about 2 * radius voxels wide.
Mask FillLeakyCavities(const Mask& mask, int radius);

struct Pieces {
  std::vector<uint16_t> labels;  // per voxel: 0, or 1 for the largest piece, 2 for the next...
  std::vector<IndexBox> boxes;   // per piece, in that order
  std::vector<size_t> voxel_counts;
};

Pieces FindPieces(const Mask& mask, int least_voxels);

}  // namespace bonetrack
