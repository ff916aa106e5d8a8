#pragma once

#include "tracking/model/scene.h"

namespace bonetrack {

// Where a camera's image for this frame is the very picture that it gave `interval` frames before, while
// another camera's has changed, takes it out of the rig. Throws FileError only for the frame itself.
void DropRepeatedImages(Scene& scene, int frame, int interval);

}  // namespace bonetrack
