#include "tracking/model/repeats.h"

#include <algorithm>

#include "core/error.h"

namespace bonetrack {

void DropRepeatedImages(Scene& scene, int frame, int interval) {
  std::vector<ImageId> repeats;
  bool some_change = false;
  for (int camera = 0; camera < scene.trial().camera_count(); ++camera) {
    if (!scene.Shows(frame, camera)) continue;
    const ImageId own = {camera, *scene.rig().ImageAt(frame, camera)};
    const ImageId before = {camera, own.image - interval};
    try {
      if (before.image < 0 || (!scene.images().Digest(before) && !scene.images().Load(before))) continue;
    } catch (const FileError&) {
      continue;  // it is reported if its own frame is tracked
    }
    if (scene.images().Digest(own) == scene.images().Digest(before)) {
      repeats.push_back(own);
    } else {
      some_change = true;
    }
  }
  if (!some_change || repeats.empty()) return;
  std::vector<CameraCorrection> corrections = scene.rig().corrections();
  for (const ImageId& id : repeats) {
    std::vector<int>& images = corrections[id.camera].repeated_images;
    images.insert(std::ranges::lower_bound(images, id.image), id.image);
  }
  scene.rig().Correct(corrections);
}

}  // namespace bonetrack
