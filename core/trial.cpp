#include "core/trial.h"

#include <fmt/core.h>

#include "core/error.h"

namespace bonetrack {

int Trial::BoneIndex(const std::string& bone_name) const {
  std::string names;
  for (int bone = 0; bone < bone_count(); ++bone) {
    if (bones[bone].name == bone_name) return bone;
    names += (bone > 0 ? ", " : "") + bones[bone].name;
  }
  throw FileError(path, fmt::format("has no bone named \"{}\"; choose from {}", bone_name, names));
}

void Trial::CheckFrame(int frame) const {
  if (frame < 0 || frame >= frame_count) {
    throw FileError(path, fmt::format("has no frame {}; choose from 0 to {}", frame, frame_count - 1));
  }
}

}  // namespace bonetrack
