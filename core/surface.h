#pragma once

#include "core/mesh.h"
#include "core/trial.h"

namespace bonetrack {

// The smoothed, closed boundary of the non-zero voxels, in the bone frame. Enclosed cavities count as bone.
Mesh ExtractSurface(const Volume& volume);

// The bone's own mesh, else the surface of its volume.
Mesh BoneSurface(const Bone& bone);

}  // namespace bonetrack
