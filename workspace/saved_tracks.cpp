#include "workspace/saved_tracks.h"

#include "io/results/report_file.h"
#include "io/trial/trial_layout.h"
#include "workspace/recorded_corrections.h"

namespace bonetrack {
namespace {

bool IsOwnFolder(const std::filesystem::path& folder, const Trial& trial) {
  std::error_code ignored;
  return folder.empty() || std::filesystem::equivalent(folder, DefaultTrackingFolder(trial), ignored);
}

}  // namespace

SavedTracks ReadSavedTracks(const std::filesystem::path& folder, const std::shared_ptr<const Trial>& trial,
                            const TrackingFormat& format, std::vector<std::string>& warnings) {
  const std::filesystem::path own = DefaultTrackingFolder(*trial);
  const std::filesystem::path& source = folder.empty() ? own : folder;
  SavedTracks tracks = {ReadTrialPoses(source, *trial, format, &warnings)};
  if (IsOwnFolder(folder, *trial)) {
    SavedTracks work = TracksOf(*trial, LoadWork(trial).document);
    tracks.fits = std::move(work.fits);
    tracks.corrections = std::move(work.corrections);
  } else {
    tracks.corrections = RecordedCorrections(folder, *trial, warnings).value_or(Corrections());
  }
  std::error_code ignored;
  if (tracks.fits.empty() && std::filesystem::exists(ReportPath(source, *trial), ignored)) {
    tracks.fits = ReadReport(ReportPath(source, *trial), *trial);
    SortFits(tracks.fits);
    for (Fit& fit : tracks.fits) fit.lab_from_bone = tracks.poses[fit.bone][fit.frame];
    if (std::filesystem::exists(RunRecordPath(source, trial->name)))
      tracks.run = ReadRunRecord(RunRecordPath(source, trial->name));
  }
  return tracks;
}

Corrections SavedCorrections(const std::filesystem::path& folder, const LoadedTrial& saved,
                             std::vector<std::string>& warnings) {
  if (IsOwnFolder(folder, *saved.trial)) return saved.document.sets[saved.document.active_set].corrections;
  return RecordedCorrections(folder, *saved.trial, warnings).value_or(Corrections());
}

SavedTracks TracksOf(const Trial& trial, const Document& document) {
  SavedTracks tracks = {.corrections = document.sets[document.active_set].corrections};
  for (const auto& track : document.sets[document.active_set].bones) {
    tracks.poses.push_back(track->curve.Series(trial.frame_count));
    for (const auto& [frame, fit] : track->fits) tracks.fits.push_back(fit);
  }
  SortFits(tracks.fits);
  return tracks;
}

}  // namespace bonetrack
