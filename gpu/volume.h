#pragma once

#include <Eigen/Geometry>

#include "core/camera.h"
#include "gpu/density.h"
#include "gpu/device.h"

namespace bonetrack {

// A density on a device, in the form that its sampler reads.
class DeviceVolume {
 public:
  DeviceVolume(Device& device, const Density& density);

  // The pixels, on or off the detector, that the matter may darken. Empty when some of it is not in front of
  // the source.
  Eigen::AlignedBox2d Shadow(const Camera& camera, const Pose& lab_from_bone) const;

  const Eigen::Affine3d& index_from_bone() const { return index_from_bone_; }
  const Vec3& centre() const { return centre_; }  // in the bone frame
  double diameter() const { return diameter_; }
  double voxel() const { return voxel_; }  // the side of a cube as large as a voxel
  const Memory& voxels() const { return voxels_; }
  const Memory& header() const { return header_; }

 private:
  Eigen::Affine3d index_from_bone_;
  Vec3 centre_;
  double diameter_;
  double voxel_;
  Eigen::Array<float, Eigen::Dynamic, 3> corners_;
  Memory voxels_;
  Memory header_;
};

}  // namespace bonetrack
