#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/pose.h"
#include "core/volume.h"

namespace bonetrack {

using Index3 = Eigen::Vector3i;
using IndexBox = Eigen::AlignedBox3i;  // both corners are inside

// Voxels placed in a CT's frame (LPS). The axes are at right angles, and may be left-handed.
struct Grid {
  Index3 size = Index3::Zero();  // columns, rows, pages
  Eigen::Affine3d ct_from_index = Eigen::Affine3d::Identity();

  Vec3 Spacing() const { return ct_from_index.linear().colwise().norm(); }
  size_t Count() const { return static_cast<size_t>(size.x()) * size.y() * size.z(); }
  size_t Offset(const Index3& index) const {
    return (static_cast<size_t>(index.z()) * size.y() + index.y()) * size.x() + index.x();
  }
  bool Contains(const Index3& index) const {
    return (index.array() >= 0).all() && (index.array() < size.array()).all();
  }
  Grid Cropped(const IndexBox& box) const;
};

// Calls visit(index) for every voxel, in the order in which they are stored.
template <typename Visit>
void ForEachIndex(const Index3& size, Visit visit) {
  for (int page = 0; page < size.z(); ++page) {
    for (int row = 0; row < size.y(); ++row) {
      for (int column = 0; column < size.x(); ++column) visit(Index3(column, row, page));
    }
  }
}

struct Scan {
  Grid grid;
  std::vector<float> values;
};

// The voxels of one bone, on a grid cropped to them.
struct Segment {
  std::string name;
  Grid grid;
  std::vector<uint8_t> inside;
};

// A bone's volume, and where it lay in its CT.
struct PlacedVolume {
  Volume volume;
  Pose ct_from_bone = Pose::Identity();
};

// Keeps the grid and its axis order. A left-handed grid has its pages reversed, so that ct_from_bone is a
// rotation and the bone is not mirrored.
PlacedVolume PlaceVolume(const Grid& grid, std::vector<uint16_t> values);

// The factor that brings values from 0 to `largest` into 16 bits: 1 for CT numbers; otherwise (too large, or
// fractions that rounding would flatten) the one that fills the range.
double SixteenBitScale(double largest, bool whole_numbers);

}  // namespace bonetrack
