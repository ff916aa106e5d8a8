#include "workspace/saved_tracks.h"

#include "io/results/report_file.h"
#include "io/trial/trial_layout.h"
#include "workspace/workspace_files.h"

namespace bonetrack {

SavedTracks ReadSavedTracks(const std::filesystem::path& folder, const std::shared_ptr<const Trial>& trial,
                            const TrackingFormat& format, std::vector<std::string>& warnings) {
  const std::filesystem::path own = DefaultTrackingFolder(*trial);
  const std::filesystem::path& source = folder.empty() ? own : folder;
  SavedTracks tracks = {ReadTrialPoses(source, *trial, format, &warnings)};
  std::error_code ignored;
  if (std::filesystem::equivalent(source, own, ignored))
    tracks.fits = TracksOf(*trial, LoadWork(trial).document).fits;
  if (tracks.fits.empty() && std::filesystem::exists(ReportPath(source, *trial), ignored)) {
    tracks.fits = ReadReport(ReportPath(source, *trial), *trial);
    SortFits(tracks.fits);
    for (Fit& fit : tracks.fits) fit.lab_from_bone = tracks.poses[fit.bone][fit.frame];
    if (std::filesystem::exists(RunRecordPath(source, trial->name)))
      tracks.run = ReadRunRecord(RunRecordPath(source, trial->name));
  }
  return tracks;
}

SavedTracks TracksOf(const Trial& trial, const Document& document) {
  SavedTracks tracks;
  for (const auto& track : document.sets[document.active_set].bones) {
    tracks.poses.push_back(track->curve.Series(trial.frame_count));
    for (const auto& [frame, fit] : track->fits) tracks.fits.push_back(fit);
  }
  SortFits(tracks.fits);
  return tracks;
}

}  // namespace bonetrack
