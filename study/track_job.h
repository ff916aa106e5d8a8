#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "io/poses/tracking_file.h"
#include "tracking/track.h"
#include "workspace/correction_report.h"

namespace bonetrack {

// Tracking one trial from files to files.
struct TrackJob {
  std::filesystem::path trial;
  std::filesystem::path start_folder;  // empty for the work saved beside the trial, with its locks
  TrackingFormat start_format;
  std::vector<std::string> bones;  // empty for all
  int first_frame = 0;
  std::optional<int> last_frame;      // inclusive; empty for the trial's last
  std::filesystem::path filters;      // a .vie file for all cameras; empty for the trial's own
  std::filesystem::path corrections;  // a corrections file to start from, in place of the trial's own
  // The job fills in its bones, first_frame, last_frame and cost.filters.
  TrackRequest settings;
  std::filesystem::path out_folder;
  std::filesystem::path save_corrections;  // if given, a finished run writes the rig's corrections there
  bool resume = false;  // keep the frames that out_folder's report lists, and track the others
};

struct TrackJobHooks {
  // Called once the inputs have been checked, and only if there is something to track.
  std::function<std::shared_ptr<Device>()> open_device;
  std::function<void(const std::string&)> on_warning;  // may be empty
  FitListener on_fit;                                  // may be empty
  ActivityListener on_activity;                        // may be empty
};

struct TrackJobResult {
  std::shared_ptr<const Trial> trial;
  // `fits` is all that was written, with the resumed ones; the rest describes this run alone.
  TrackSummary summary;
  CorrectionReport corrections;  // of `fits`
  int bone_frames = 0;           // attempted in this run
  bool skipped = false;          // an earlier run had finished it
  std::string device;
  int resumed = 0;  // kept from an earlier run
  std::vector<std::filesystem::path> files;
};

// Writes <trial>_<bone>.tra and <trial>_report.csv into out_folder: every few seconds, and at the end, also
// after a cancel or a device failure. Throws Error for bad input, for a folder that cannot be written, and
// when another process is writing this trial's results there. The caller reports ProblemsOf the summary.
TrackJobResult RunTrackJob(const TrackJob& job, const TrackJobHooks& hooks, const std::stop_token& stop = {});

// Why a run counts as failed: unreadable frames, a failed device, an interruption.
std::vector<std::string> ProblemsOf(const TrackSummary& summary);

// For a run record.
std::map<std::string, std::string> DescribeRequest(const TrackRequest& request, const Trial& trial);

}  // namespace bonetrack
