#pragma once

#include <filesystem>
#include <functional>

#include "core/error.h"
#include "core/scan.h"

namespace bonetrack {

inline FileError NeedsItk(const std::filesystem::path& path) {
  return {path, "this format needs ITK, which this build of Bonetrack leaves out; use a full build"};
}

// How LoadTrial reads the formats that need ITK. These defaults refuse them; see io/medical/readers.h.
struct MedicalReaders {
  template <typename Content>
  using Reader = std::function<Content(const std::filesystem::path&)>;

  Reader<PlacedVolume> volume = [](const std::filesystem::path& path) -> PlacedVolume {
    throw NeedsItk(path);
  };
  Reader<Pose> rigid_transform = [](const std::filesystem::path& path) -> Pose { throw NeedsItk(path); };
};

}  // namespace bonetrack
