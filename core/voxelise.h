#pragma once

#include "core/mesh.h"
#include "core/volume.h"

namespace bonetrack {

// The share of each voxel that a solid fills, in the mesh's own frame. The mesh may have small holes.
// Throws Error for a mesh that encloses nothing.
Volume Voxelise(const Mesh& mesh);

}  // namespace bonetrack
