#include "study/track_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/stopwatch.h"
#include "core/version.h"
#include "io/cameras/corrections_file.h"
#include "io/disk/files.h"
#include "io/medical/readers.h"
#include "io/results/report_file.h"
#include "io/results/run_record_file.h"
#include "io/trial/load_trial.h"
#include "io/trial/trial_layout.h"
#include "tracking/setting_names.h"
#include "workspace/file_lock.h"
#include "workspace/painted_masks.h"
#include "workspace/workspace_files.h"

namespace bonetrack {
namespace {

// Present only when on, so that the settings of older records compare equal.
constexpr const char* kAsCalibratedSetting = "as_calibrated";

using FitTable = std::map<std::pair<int, int>, Fit>;  // by frame and bone

std::shared_ptr<const Trial> LoadJobTrial(const TrackJob& job) {
  const auto trial = std::make_shared<Trial>(LoadTrial(job.trial, ItkReaders()));
  if (!job.corrections.empty()) trial->corrections = ReadCorrections(job.corrections, *trial);
  return trial;
}

TrackRequest MakeRequest(const TrackJob& job, const LoadedTrial& saved, std::vector<std::string>& warnings) {
  const Trial& trial = *saved.trial;
  const bool own_starts = job.start_folder.empty() && job.start_format == TrackingFormat();
  const std::filesystem::path folder =
      job.start_folder.empty() ? DefaultTrackingFolder(trial) : job.start_folder;
  if (own_starts && !saved.unusable_tracks.empty()) throw Error(saved.unusable_tracks.front());
  if (!job.start_folder.empty() && !std::filesystem::is_directory(folder)) {
    throw FileError(folder, fmt::format("is not a folder; give the one that holds {}",
                                        TrackingPath({}, trial, 0).string()));
  }
  warnings = own_starts ? saved.warnings : trial.warnings;

  TrackRequest request = job.settings;
  request.first_frame = job.first_frame;
  request.last_frame = job.last_frame.value_or(trial.frame_count - 1);
  request.cost = ChooseCost(job.settings.cost.kind, job.filters, saved);
  if (job.settings.cost.background_threshold)
    request.cost.background_threshold = job.settings.cost.background_threshold;
  for (const std::string& name : job.bones) trial.BoneIndex(name);
  for (int bone = 0; bone < trial.bone_count(); ++bone) {
    const bool wanted = job.bones.empty() || std::ranges::count(job.bones, trial.bones[bone].name) > 0;
    if (!wanted && !request.contact) continue;
    BoneTask task = TaskOf(trial, saved.document, bone);
    if (!own_starts)
      task = {bone, ReadBonePoses(folder, trial, bone, job.start_format, &warnings), task.pivot};
    if (wanted) {
      request.bones.push_back(std::move(task));
    } else {
      request.obstacles[bone] = std::move(task.starts);
    }
  }
  Validate(request, trial);
  return request;
}

// The result files of one trial in one folder.
class Results {
 public:
  Results(const TrackJob& job, const Trial& trial, const TrackRequest& request)
      : folder_(job.out_folder),
        trial_(trial),
        record_{.program_version = std::string(Version()),
                .settings = DescribeRequest(request, trial),
                .given_corrections = StoreCorrections(trial, {})} {
    if (!job.filters.empty()) record_.settings["filters"] = job.filters.filename().string();
    for (const BoneTask& task : request.bones) bones_.push_back(task.bone);
    record_.trial =
        ResolvedPath(trial.path).lexically_proximate(std::filesystem::canonical(folder_)).generic_string();
    const std::optional<RunRecord> earlier = EarlierRecord(job.resume);
    const bool ours = earlier && earlier->trial == record_.trial;
    if (earlier && job.resume) Continue(*earlier);
    if (ours) Read(job.resume);
    if (ours && KeepsPoses())
      kept_corrections_ = RestoreCorrections(trial, earlier->corrections).value_or(Corrections());
    // Without a resume, frames outside the range become NaN.
    const bool narrower = ours && !job.resume && std::ssize(FramesOf(request)) < trial.frame_count &&
                          earlier->settings != record_.settings;
    std::error_code ignored;
    const bool holds_starts = std::filesystem::equivalent(
        folder_, job.start_folder.empty() ? DefaultTrackingFolder(trial) : job.start_folder, ignored);
    for (const int bone : bones_) {
      const std::filesystem::path path = TrackingPath(folder_, trial, bone);
      if (std::filesystem::exists(path) && (!ours || narrower || (holds_starts && !job.resume)))
        foreign_.push_back(path);
    }
  }

  bool finished() const { return finished_; }
  // Those that the poses which stay in the folder were found with.
  const Corrections& kept_corrections() const { return kept_corrections_; }
  bool KeepsPoses() const {
    return std::ranges::any_of(fits_,
                               [](const auto& entry) { return entry.second.status <= FitStatus::kDoubtful; });
  }
  FitTable& fits() { return fits_; }
  RunRecord& record() { return record_; }
  void SetCorrections(const Corrections& corrections) {
    record_.corrections = StoreCorrections(trial_, corrections);
  }
  // Files that hold something which this run will not make again.
  const std::vector<std::filesystem::path>& foreign() const { return foreign_; }

  std::vector<Fit> Own() const {
    std::vector<Fit> own;
    for (const auto& [key, fit] : fits_) {
      if (std::ranges::count(bones_, fit.bone) > 0) own.push_back(fit);
    }
    return own;
  }

  // The report goes after the poses, and the record last, so that neither claims what is not on the disk.
  std::vector<std::filesystem::path> Write() const {
    std::vector<std::filesystem::path> files;
    for (const int bone : bones_) {
      PoseSeries poses(trial_.frame_count);
      for (const auto& [key, fit] : fits_) {
        if (fit.bone == bone) poses[fit.frame] = fit.lab_from_bone;
      }
      WriteTracking(files.emplace_back(TrackingPath(folder_, trial_, bone)), poses);
    }
    std::vector<Fit> rows;
    for (const auto& [key, fit] : fits_) rows.push_back(fit);
    WriteReport(files.emplace_back(ReportPath(folder_, trial_)), trial_, rows);
    WriteRunRecord(RunRecordPath(folder_, trial_.name), record_);
    return files;
  }

 private:
  std::optional<RunRecord> EarlierRecord(bool needed) const {
    const std::filesystem::path path = RunRecordPath(folder_, trial_.name);
    if (!std::filesystem::exists(path) || !std::filesystem::exists(ReportPath(folder_, trial_))) return {};
    try {
      return ReadRunRecord(path);
    } catch (const FileError&) {
      if (needed) throw;
      return {};
    }
  }

  void Continue(RunRecord earlier) {
    if (earlier.trial != record_.trial)
      throw FileError(
          folder_,
          fmt::format("holds the results of another trial, {}; choose another folder, or leave out --resume",
                      earlier.trial));
    for (const char* name : {"method", "cost", "contact"}) {
      if (earlier.settings[name] == record_.settings[name]) continue;
      throw FileError(
          folder_, fmt::format("was tracked with {} {}; give the same options, or leave out --resume", name,
                               earlier.settings[name]));
    }
    if (earlier.settings.contains(kAsCalibratedSetting) != record_.settings.contains(kAsCalibratedSetting)) {
      throw FileError(
          folder_, fmt::format("was tracked {} --as-calibrated; give the same options, or leave out --resume",
                               earlier.settings.contains(kAsCalibratedSetting) ? "with" : "without"));
    }
    if (!RestoreCorrections(trial_, earlier.corrections))
      throw FileError(folder_,
                      "was tracked with other calibrations than the trial now has; leave out --resume");
    finished_ = earlier.finished && earlier.settings == record_.settings;
    record_.tracking_seconds = earlier.tracking_seconds;
  }

  // The rows of bones that are not tracked now stay in the report.
  void Read(bool resume) {
    if (!resume && std::ssize(bones_) == trial_.bone_count()) return;
    std::map<int, PoseSeries> poses;
    for (Fit& fit : ReadReport(ReportPath(folder_, trial_), trial_)) {
      if (std::ranges::count(bones_, fit.bone) > 0) {
        if (!resume) continue;
        if (!poses.contains(fit.bone)) poses[fit.bone] = ReadBonePoses(folder_, trial_, fit.bone);
        fit.lab_from_bone = poses[fit.bone][fit.frame];
        if (fit.lab_from_bone.has_value() != (fit.status <= FitStatus::kDoubtful) ||
            fit.note == kProvisionalNote) {
          finished_ = false;
          continue;
        }
      }
      fits_[{fit.frame, fit.bone}] = fit;
    }
  }

  std::filesystem::path folder_;
  const Trial& trial_;
  std::vector<int> bones_;
  RunRecord record_;
  FitTable fits_;
  Corrections kept_corrections_;
  bool finished_ = false;
  std::vector<std::filesystem::path> foreign_;
};

// Locks the frames that have a result, and narrows the range to those that have none. Returns false if all
// have.
bool SkipFinished(TrackRequest& request, const FitTable& fits, int& finished) {
  std::vector<int> open;
  for (const int frame : FramesOf(request)) {
    for (BoneTask& task : request.bones) {
      const auto found = fits.find({frame, task.bone});
      if (found == fits.end() || !found->second.lab_from_bone) {
        open.push_back(frame);
        continue;
      }
      task.starts[frame] = found->second.lab_from_bone;
      task.locked_frames.push_back(frame);
      ++finished;
    }
  }
  if (open.empty()) return false;
  request.first_frame = std::ranges::min(open);
  request.last_frame = std::ranges::max(open);
  return true;
}

void Conclude(const TrackJob& job, const Results& results, TrackJobResult& result) {
  result.summary.fits = results.Own();
  result.corrections = DescribeCorrections(*result.trial, result.summary.corrections);
  if (job.save_corrections.empty() || result.summary.cancelled || result.summary.failure) return;
  WriteCorrections(result.files.emplace_back(job.save_corrections), *result.trial,
                   result.summary.corrections);
}

}  // namespace

TrackJobResult RunTrackJob(const TrackJob& job, const TrackJobHooks& hooks, const std::stop_token& stop) {
  TrackJobResult result = {.trial = LoadJobTrial(job)};
  const Trial& trial = *result.trial;
  std::vector<std::string> warnings;
  const LoadedTrial saved = LoadWork(result.trial);
  TrackRequest request = MakeRequest(job, saved, warnings);
  RequireWritableFolder(job.out_folder);
  if (!job.save_corrections.empty()) {
    RequireCorrectionsFileOrNone(job.save_corrections);
    RequireWritableFolder(std::filesystem::absolute(job.save_corrections).parent_path());
  }
  const FileLock lock(job.out_folder / fmt::format(".{}.lock", trial.name));
  if (lock.held_by_another())
    throw FileError(
        job.out_folder,
        "another process is tracking this trial into this folder; wait for it, or choose another folder");
  Results results(job, trial, request);
  const auto warn = [&](const std::string& message) {
    if (hooks.on_warning) hooks.on_warning(message);
  };
  std::ranges::for_each(warnings, warn);
  result.skipped = !SkipFinished(request, results.fits(), result.resumed) || results.finished();
  if (result.skipped) {
    result.summary.corrections = InEffect(trial, results.kept_corrections());
    Conclude(job, results, result);
    return result;
  }
  if (job.resume || (!request.as_calibrated && job.corrections.empty()))
    request.corrections = results.kept_corrections();

  Engine engine(hooks.open_device(), result.trial);
  UseMasks(engine, saved.document);
  result.device = results.record().device = Describe(*engine.device()).name;
  for (const std::filesystem::path& path : results.foreign())
    warn(fmt::format("{} is replaced; its content is kept as {}", path.string(),
                     KeepCopy(path).filename().string()));
  const FitTable earlier = results.fits();
  const bool keeps_poses = results.KeepsPoses();
  const Stopwatch clock;
  double next_write = 3;
  const auto on_fit = [&](const Fit& fit, const TrackProgress& progress) {
    const auto kept = earlier.find({fit.frame, fit.bone});
    if (kept == earlier.end() || !kept->second.lab_from_bone) results.fits()[{fit.frame, fit.bone}] = fit;
    result.bone_frames = progress.done;
    if (hooks.on_fit) hooks.on_fit(fit, progress);
    if (const double now = clock.Seconds(); now > next_write) {
      results.SetCorrections(engine.corrections());
      results.Write();
      next_write = now + std::max(3.0, 30 * (clock.Seconds() - now));
    }
  };
  result.summary = Track(engine, request, stop, on_fit, hooks.on_activity);
  results.record().tracking_seconds += result.summary.seconds;
  results.record().finished =
      !result.summary.cancelled && !result.summary.failure && result.summary.unreadable_frames.empty();
  results.SetCorrections(result.summary.corrections);
  result.files = results.Write();
  if (keeps_poses &&
      OfTheRig(result.summary.corrections) != OfTheRig(InEffect(trial, results.kept_corrections()))) {
    warn(
        fmt::format("{}: the poses kept from an earlier run were found with other corrections of the "
                    "cameras; track all bones and frames in one run",
                    job.out_folder.string()));
  }
  Conclude(job, results, result);
  return result;
}

std::vector<std::string> ProblemsOf(const TrackSummary& summary) {
  std::vector<std::string> problems = summary.unreadable_frames;
  const std::string kept = "The finished frames are saved; add --resume to go on.";
  if (summary.failure) problems.push_back(*summary.failure + ". " + kept);
  if (summary.cancelled) problems.push_back("Interrupted. " + kept);
  return problems;
}

std::map<std::string, std::string> DescribeRequest(const TrackRequest& request, const Trial& trial) {
  std::vector<std::string> bones;
  bones.reserve(request.bones.size());
  for (const BoneTask& task : request.bones) bones.push_back(trial.bones[task.bone].name);
  std::map<std::string, std::string> settings = {
      {"bones", fmt::format("{}", fmt::join(bones, ","))},
      {"frames", fmt::format("{}:{}", request.first_frame, request.last_frame)},
      {"step", fmt::format("{}", request.reverse ? -request.frame_step : request.frame_step)},
      {"method", std::string(kMethodNames.at(static_cast<int>(request.method)))},
      {"cost", std::string(kCostNames.at(static_cast<int>(request.cost.kind)))},
      {"guess", std::string(kGuessNames.at(static_cast<int>(request.guess)))},
      {"contact", request.contact ? "on" : "off"},
      {"seed", fmt::format("{}", request.seed)}};
  if (request.as_calibrated) settings[kAsCalibratedSetting] = "on";
  return settings;
}

}  // namespace bonetrack
