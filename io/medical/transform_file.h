#pragma once

#include <filesystem>

#include "core/pose.h"

namespace bonetrack {

// The map that an ITK text transform (.tfm) applies to points, as ITK's TransformPoint does. A composite is
// multiplied out. Throws FileError for anything that is not linear and three-dimensional.
Eigen::Affine3d ReadTransformFile(const std::filesystem::path& path);

// The same, refusing scale, shear and reflection.
Pose ReadRigidTransformFile(const std::filesystem::path& path);

}  // namespace bonetrack
