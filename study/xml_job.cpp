#include "study/xml_job.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/version.h"
#include "io/cameras/corrections_file.h"
#include "io/disk/files.h"
#include "io/results/report_file.h"
#include "io/results/run_record_file.h"
#include "io/settings/batch_file.h"
#include "io/settings/filter_file.h"
#include "io/trial/trial_layout.h"

namespace bonetrack {
namespace {

TrackRequest RequestOfXml(const XmlJob& job, const BatchDescription& batch, const LoadedTrial& loaded,
                          const std::vector<PoseSeries>& starts, std::vector<std::string>& warnings) {
  const Trial& trial = *loaded.trial;
  const int end = batch.end_frame.value_or(trial.frame_count - 1);
  TrackRequest request = {.first_frame = std::min(batch.start_frame, end),
                          .last_frame = std::max(batch.start_frame, end),
                          .reverse = batch.start_frame > end,
                          .seed = job.seed,
                          .as_calibrated = job.as_calibrated};
  if (!job.corrections.empty()) request.corrections = ReadCorrections(job.corrections, trial);
  for (int bone = 0; bone < trial.bone_count(); ++bone) {
    if (KeyedTrack(starts[bone]).empty()) continue;
    const auto pivot = batch.bone_from_pivot.find(bone);
    request.bones.push_back({bone, starts[bone],
                             pivot == batch.bone_from_pivot.end()
                                 ? std::nullopt
                                 : std::optional<Vec3>(pivot->second.translation())});
  }
  if (request.bones.empty())
    throw FileError(batch.starts,
                    "holds no starting pose; key one frame, or run `bonetrack track` to locate the bones");
  if (!job.auto_method) {
    request.method = Method::kSwarm;
    request.guess = batch.guess == 0 ? Guess::kSpline : static_cast<Guess>(batch.guess);
    request.repeats = batch.repeats;
    request.cost = {CostKind::kNcc, loaded.document.filters};
    for (int camera = 0; camera < trial.camera_count(); ++camera) {
      const std::filesystem::path filters = BatchFiltersPath(job.path, trial.calibration_files[camera]);
      if (std::filesystem::exists(filters)) {
        request.cost.filters[camera] = ReadFilters(filters);
      } else {
        warnings.push_back(fmt::format("{} does not exist, so camera {} uses the trial's own filters",
                                       filters.string(), camera + 1));
      }
    }
  }
  try {
    Validate(request, trial);
  } catch (const Error& error) {
    throw FileError(job.path, fmt::format("<TrackingOptions>: {}", error.what()));
  }
  return request;
}

}  // namespace

TrackJobResult RunXmlJob(const XmlJob& job, const TrackJobHooks& hooks, const std::stop_token& stop) {
  const BatchDescription batch = ReadBatch(job.path);
  const LoadedTrial loaded = LoadTrialAndWork(batch.trial);
  const Trial& trial = *loaded.trial;
  std::vector<std::string> warnings = trial.warnings;
  const TrackingTable table = ReadTracking(batch.starts, batch.format);
  std::vector<PoseSeries> poses(trial.bones.size(), PoseSeries(trial.frame_count));
  const int columns = table.bones.size() == 1 ? 1 : trial.bone_count();
  for (int bone = 0; bone < columns; ++bone)
    poses[bone] = ColumnForBone(table, batch.starts, trial, bone, &warnings);
  if (columns < trial.bone_count())
    warnings.push_back(fmt::format("{} holds one bone, which is taken to be {}", batch.starts.string(),
                                   trial.bones[0].name));
  const TrackRequest request = RequestOfXml(job, batch, loaded, poses, warnings);
  if (hooks.on_warning) std::ranges::for_each(warnings, hooks.on_warning);

  const std::filesystem::path folder = std::filesystem::absolute(batch.starts).parent_path();
  const std::string stem = batch.starts.stem().string() + "_tracked";
  TrackJobResult result = {.trial = loaded.trial,
                           .files = {folder / (stem + ".tra"), folder / (stem + "_report.csv")}};
  RunRecord record = {.program_version = std::string(Version()), .settings = DescribeRequest(request, trial)};
  if (job.resume && std::filesystem::exists(result.files[0]) && std::filesystem::exists(result.files[1]) &&
      std::filesystem::exists(RunRecordPath(folder, stem))) {
    const RunRecord earlier = ReadRunRecord(RunRecordPath(folder, stem));
    result.skipped = earlier.finished && earlier.settings == record.settings;
    if (result.skipped) result.summary.fits = ReadReport(result.files[1], trial);
    if (result.skipped) return result;
  }
  RequireWritableFolder(folder);
  RequireTrackingFileOrNone(result.files[0]);
  Engine engine(hooks.open_device(), loaded.trial);
  UseMasks(engine, loaded.document);
  result.device = record.device = Describe(*engine.device()).name;
  result.summary = Track(engine, request, stop, hooks.on_fit, hooks.on_activity);
  result.bone_frames = static_cast<int>(result.summary.fits.size());
  for (const Fit& fit : result.summary.fits) poses[fit.bone][fit.frame] = fit.lab_from_bone;
  for (PoseSeries& series : poses) series = KeyedTrack(series).Series(trial.frame_count, batch.interpolate);
  WriteTracking(result.files[0], std::span(poses).first(columns), batch.format);
  WriteReport(result.files[1], trial, result.summary.fits);
  result.corrections = DescribeCorrections(trial, result.summary.corrections, request.corrections);
  record.corrections = StoreCorrections(trial, result.summary.corrections);
  record.given_corrections = StoreCorrections(trial, request.corrections);
  record.tracking_seconds = result.summary.seconds;
  record.finished = ProblemsOf(result.summary).empty();
  WriteRunRecord(RunRecordPath(folder, stem), record);
  return result;
}

void WriteXmlJob(const std::filesystem::path& path, const Workspace& workspace, int first_frame,
                 int last_frame) {
  BatchDescription batch = {.trial = workspace.trial().path,
                            .starts = path.parent_path() / (path.stem().string() + "_starts.tra"),
                            .start_frame = first_frame,
                            .end_frame = last_frame,
                            .guess = static_cast<int>(Guess::kPrevious)};
  workspace.ExportTracking(batch.starts, kAllBones);
  for (int bone = 0; bone < workspace.bone_count(); ++bone)
    batch.bone_from_pivot[bone] = workspace.pivot(bone);
  for (int camera = 0; camera < workspace.camera_count(); ++camera) {
    WriteFilters(BatchFiltersPath(path, workspace.trial().calibration_files[camera]),
                 workspace.filters(camera));
  }
  WriteBatch(path, batch);
}

}  // namespace bonetrack
