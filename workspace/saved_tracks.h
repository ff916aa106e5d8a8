#pragma once

#include <optional>
#include <vector>

#include "core/document.h"
#include "io/poses/tracking_file.h"
#include "io/results/run_record_file.h"
#include "workspace/workspace_files.h"

namespace bonetrack {

// Poses with what is known of their quality.
struct SavedTracks {
  std::vector<PoseSeries> poses;  // per bone
  std::vector<Fit> fits;
  std::optional<RunRecord> run;
  Corrections corrections;  // to draw and score them with
};

// The results of `track` in a folder; the trial's saved work if `folder` is empty or its Tracking folder; or
// the bones of one file.
SavedTracks ReadSavedTracks(const std::filesystem::path& folder, const std::shared_ptr<const Trial>& trial,
                            const TrackingFormat& format, std::vector<std::string>& warnings);

// The corrections of those poses alone.
Corrections SavedCorrections(const std::filesystem::path& folder, const LoadedTrial& saved,
                             std::vector<std::string>& warnings);

// The active set's.
SavedTracks TracksOf(const Trial& trial, const Document& document);

}  // namespace bonetrack
