#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/document.h"
#include "core/error.h"
#include "core/trial.h"

namespace bonetrack {

// A hash of each saved file's content when it was last read or written.
using FileVersions = std::map<std::filesystem::path, size_t>;

struct RecoveryFile {
  std::filesystem::path path;
  std::chrono::system_clock::time_point written;
};

struct LoadedTrial {
  std::shared_ptr<const Trial> trial;
  Document document;
  std::vector<std::string> warnings;  // the trial's own, and saved files that could not be used
  FileVersions file_versions;
};

// Reads a trial and the work saved beside it. Where Tracking/ or xParameters/ differ from the session file,
// another program has changed them, and they win.
LoadedTrial LoadTrialAndWork(const std::filesystem::path& trial_path);

// No keys, no filters, and each pivot at the centre of its bone.
Document EmptyDocument(const Trial& trial);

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

// Copies a file to <name>.1.bak, or the first such number that is free.
std::filesystem::path KeepCopy(const std::filesystem::path& path);

// Throws FileError if something other than a tracking file or an empty file is at `path`.
void RequireTrackingFileOrNone(const std::filesystem::path& path);

}  // namespace bonetrack
