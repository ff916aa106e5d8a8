#include "workspace/recorded_corrections.h"

#include "core/error.h"
#include "io/results/run_record_file.h"
#include "io/trial/trial_layout.h"

namespace bonetrack {
namespace {

std::filesystem::path RecordOf(const std::filesystem::path& poses, const Trial& trial) {
  if (std::filesystem::is_directory(poses)) return RunRecordPath(poses, trial.name);
  for (int bone = 0; bone < trial.bone_count(); ++bone) {
    if (poses.filename() == TrackingPath({}, trial, bone))
      return RunRecordPath(poses.parent_path(), trial.name);
  }
  return RunRecordPath(poses.parent_path(), poses.stem().string());  // of a batch XML file's result
}

}  // namespace

std::optional<Corrections> RecordedCorrections(const std::filesystem::path& poses, const Trial& trial,
                                               std::vector<std::string>& warnings) {
  const std::filesystem::path path = RecordOf(poses, trial);
  if (!std::filesystem::exists(path)) return std::nullopt;
  try {
    const std::optional<Corrections> corrections = RestoreCorrections(trial, ReadRunRecord(path).corrections);
    if (corrections) return UnlessOwn(trial, *corrections);
    warnings.push_back(
        path.string() +
        ": these poses were found with other calibrations than the trial now has; track again");
  } catch (const FileError& error) {
    warnings.emplace_back(error.what());
  }
  return std::nullopt;
}

Corrections UnlessOwn(const Trial& trial, const Corrections& corrections) {
  return InEffect(trial, corrections) == InEffect(trial, {}) ? Corrections() : corrections;
}

}  // namespace bonetrack
