#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/document.h"
#include "core/error.h"
#include "core/trial.h"
#include "tracking/track.h"

namespace bonetrack {

// A hash of each saved file's content when it was last read or written.
using FileVersions = std::map<std::filesystem::path, size_t>;

struct LoadedTrial {
  std::shared_ptr<const Trial> trial;
  Document document;
  std::vector<std::string> warnings;         // the trial's own, and saved files that could not be used
  std::vector<std::string> unusable_tracks;  // of those, the errors of tracking files
  FileVersions file_versions;
};

// Reads a trial and the work saved beside it. Where Tracking/ or xParameters/ differ from the session file,
// another program has changed them, and they win, with the corrections of a run record in Tracking/.
LoadedTrial LoadTrialAndWork(const std::filesystem::path& trial_path);
LoadedTrial LoadWork(std::shared_ptr<const Trial> trial);

// <trial>.bonetrack.json beside the trial.
std::filesystem::path SessionPath(const Trial& trial);

// Saving would replace what another program wrote.
class SaveConflict : public Error {
 public:
  using Error::Error;
};

enum class OnConflict { kRefuse, kKeepCopies };

// See Workspace::Save. Updates `versions`.
std::vector<std::filesystem::path> SaveWork(const Trial& trial, const Document& document,
                                            FileVersions& versions, OnConflict on_conflict);

// Throws FileError if something other than a tracking file or an empty file is at `path`.
void RequireTrackingFileOrNone(const std::filesystem::path& path);

// A bone's keys as starts, with its pivot and locks, from the active set.
BoneTask TaskOf(const Trial& trial, const Document& document, int bone);

// With the filters of a .vie file for all cameras or, if `file` is empty, those saved with the trial.
CostSettings ChooseCost(CostKind kind, const std::filesystem::path& file, const LoadedTrial& saved);

}  // namespace bonetrack
