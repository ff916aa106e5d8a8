#pragma once

#include <vector>

#include "core/trial.h"

namespace bonetrack {

// Where the scan's edge cuts through a bone: a flat disc in the bone frame.
struct CutEnd {
  Vec3 centre;
  Mat3 spread;        // the covariance of its points
  int axis = 0;       // of the volume's indices
  bool last = false;  // at their high end
};

// What the searches need to know of a bone's form. All is in the bone frame.
struct BoneShape {
  explicit BoneShape(const Bone& bone);

  // The root mean square of how far two poses put the bone's points apart.
  double Distance(const Pose& a, const Pose& b) const;

  Vec3 centroid;
  Mat3 spread;  // the covariance of its points
  Mat3 axes;    // principal, by rising spread: the last column is the long axis
  Box3 box;
  double size = 0;           // the side of a cube with its volume
  double voxel = 0;          // the side of a cube with a voxel's volume
  double tissue = 0;         // the CT value of the soft tissue that the bone displaces
  double typical = 0;        // the median CT value
  std::vector<Vec3> points;  // a few hundred, spread through it
  std::vector<CutEnd> cut_ends;
};

// Bones in a joint overlap by far less than this share, even when they are roughly placed.
constexpr double kSamePlaceShare = 0.3;

struct Overlap {
  double share = 0;  // of the smaller bone that lies inside the other
  // Their CT values agree there: one volume holds the other's matter, as a fused pair holds one of its bones.
  bool same_matter = false;
};

Overlap MeasureOverlap(const Bone& a, const BoneShape& shape_a, const Pose& lab_from_a, const Bone& b,
                       const BoneShape& shape_b, const Pose& lab_from_b);

}  // namespace bonetrack
