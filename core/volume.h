#pragma once

#include <cstdint>
#include <vector>

#include "core/pose.h"

namespace bonetrack {

// A bone's CT values, with 0 outside the bone. Flips are already applied.
struct Volume {
  int columns = 0;
  int rows = 0;
  int pages = 0;
  Vec3 voxel_size = Vec3::Ones();
  // Zero for a CT. For a voxelised mesh it places the grid in the mesh's own frame.
  Vec3 origin = Vec3::Zero();
  // The maximum of the file's sample type, 255 or 65535, which the classic cost scales to 1.
  uint16_t full_scale = 65535;
  std::vector<uint16_t> values;  // column fastest, then row, then page

  size_t Index(int column, int row, int page) const {
    return (static_cast<size_t>(page) * rows + row) * columns + column;
  }

  // Takes (column, row, page), whole at voxel centres, to the bone frame:
  // origin + ((i + 1/2) sx, (rows - j - 1/2) sy, -(k + 1/2) sz).
  Eigen::Affine3d BoneFromIndex() const;

  // The box round the non-zero voxels, in the bone frame. Its centre is the default pivot.
  Box3 OccupiedBox() const;

  // The centres of every n-th non-zero voxel, with n chosen to give at least `count` where there are as many.
  std::vector<Vec3> OccupiedPoints(size_t count) const;
};

}  // namespace bonetrack
