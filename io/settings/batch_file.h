#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string_view>

#include "io/poses/tracking_file.h"

namespace bonetrack {

// Autoscoper's batch XML. Paths are ready to open.
struct BatchDescription {
  std::filesystem::path trial;
  std::map<int, Pose> bone_from_pivot;  // by bone
  std::filesystem::path starts;         // all bones side by side
  TrackingFormat format;
  bool interpolate = false;
  int start_frame = 0;
  std::optional<int> end_frame;  // inclusive; before the start for tracking backwards
  int guess = 0;                 // as in opcode 11
  int repeats = 1;
};

BatchDescription ReadBatch(const std::filesystem::path& path);
// `path` is where the text lies.
BatchDescription ParseBatch(std::string_view text, const std::filesystem::path& path);
void WriteBatch(const std::filesystem::path& path, const BatchDescription& batch);

// A camera's filters lie beside the XML, named after its calibration file.
std::filesystem::path BatchFiltersPath(const std::filesystem::path& batch,
                                       const std::filesystem::path& calibration);

}  // namespace bonetrack
