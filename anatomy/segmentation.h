#pragma once

#include <vector>

#include "core/scan.h"

namespace bonetrack {

// Both give segments on parts of the CT's own grid.

// Each separate piece at or above the threshold, largest first, with its marrow filled in.
std::vector<Segment> SegmentByThreshold(const Scan& ct, double threshold, double smallest_share);

// By the nearest voxel. The result has no voxels if the segment lies outside the CT.
Segment OnGrid(const Segment& segment, const Grid& grid);

}  // namespace bonetrack
