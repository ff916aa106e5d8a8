#include "io/trial/trial_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "io/settings/filter_file.h"

namespace bonetrack {

std::filesystem::path DefaultTrackingFolder(const Trial& trial) {
  return trial.path.parent_path() / "Tracking";
}

std::filesystem::path DefaultFiltersPath(const Trial& trial) {
  return trial.path.parent_path() / "xParameters" / "control_settings.vie";
}

std::filesystem::path TrackingPath(const std::filesystem::path& folder, const Trial& trial, int bone) {
  return folder / fmt::format("{}_{}.tra", trial.name, trial.bones.at(bone).name);
}

std::filesystem::path ReportPath(const std::filesystem::path& folder, const Trial& trial) {
  return folder / (trial.name + "_report.csv");
}

CameraFilters ReadDefaultFilters(const Trial& trial) {
  return std::filesystem::exists(DefaultFiltersPath(trial)) ? ReadFilters(DefaultFiltersPath(trial))
                                                            : CameraFilters();
}

PoseSeries ColumnForBone(TrackingTable table, const std::filesystem::path& path, const Trial& trial, int bone,
                         std::vector<std::string>* warnings) {
  size_t column = std::ranges::find(table.names, trial.bones.at(bone).name) - table.names.begin();
  if (column == table.names.size()) {
    if (table.bones.size() != 1 && table.bones.size() != trial.bones.size()) {
      throw FileError(path,
                      fmt::format("holds {} bones, but the trial has {}; export one bone or all of them",
                                  table.bones.size(), trial.bones.size()));
    }
    column = table.bones.size() == 1 ? 0 : bone;
  }
  PoseSeries& poses = table.bones[column];
  // Empty lines that make up for the missing rows are more likely frames that were cleared in a spreadsheet.
  if (!table.skipped_lines.empty() &&
      std::ssize(poses) + std::ssize(table.skipped_lines) == trial.frame_count) {
    throw FileError(path, table.skipped_lines.front(),
                    "this line is empty, and would shift the later poses; write NaN in every cell of a frame "
                    "without a pose");
  }
  if (warnings != nullptr && std::ssize(poses) != trial.frame_count) {
    std::string warning = fmt::format("{}: has {} rows for {} frames; row 1 is taken as frame 0",
                                      path.string(), poses.size(), trial.frame_count);
    if (std::ranges::count(*warnings, warning) == 0) warnings->push_back(std::move(warning));
  }
  poses.resize(trial.frame_count);
  return std::move(poses);
}

std::vector<int> BonesOfColumns(const TrackingTable& table, const std::filesystem::path& path,
                                const Trial& trial) {
  std::vector<int> bones(table.bones.size(), -1);
  for (size_t column = 0; column < bones.size(); ++column) {
    const std::string label = "_" + (column < table.names.size() ? table.names[column]
                                     : bones.size() == 1         ? path.stem().string()
                                                                 : "");
    for (int bone = 0; bone < trial.bone_count(); ++bone) {
      const std::string& name = trial.bones[bone].name;
      if (label.ends_with("_" + name) &&
          (bones[column] < 0 || name.size() > trial.bones[bones[column]].name.size()))
        bones[column] = bone;
    }
  }
  if (std::ranges::max(bones) >= 0) return bones;
  if (bones.size() != trial.bones.size()) {
    throw FileError(path,
                    fmt::format("holds {} of the trial's {} bones and does not say which; name it like {}",
                                bones.size(), trial.bones.size(), TrackingPath({}, trial, 0).string()));
  }
  std::iota(bones.begin(), bones.end(), 0);
  return bones;
}

PoseSeries ReadBonePoses(const std::filesystem::path& folder, const Trial& trial, int bone,
                         const TrackingFormat& format, std::vector<std::string>* warnings) {
  const std::filesystem::path path = TrackingPath(folder, trial, bone);
  if (!std::filesystem::exists(path)) return PoseSeries(trial.frame_count);
  return ColumnForBone(ReadTracking(path, format), path, trial, bone, warnings);
}

std::vector<PoseSeries> ReadTrialPoses(const std::filesystem::path& folder, const Trial& trial,
                                       const TrackingFormat& format, std::vector<std::string>* warnings) {
  std::vector<PoseSeries> poses;
  if (std::filesystem::is_regular_file(folder)) {
    const TrackingTable table = ReadTracking(folder, format);
    const std::vector<int> bones = BonesOfColumns(table, folder, trial);
    poses.assign(trial.bones.size(), PoseSeries(trial.frame_count));
    for (size_t column = 0; column < bones.size(); ++column) {
      if (bones[column] >= 0)
        poses[bones[column]] = ColumnForBone({{table.bones[column]}}, folder, trial, bones[column], warnings);
    }
    return poses;
  }
  bool found = false;
  for (int bone = 0; bone < trial.bone_count(); ++bone) {
    poses.push_back(ReadBonePoses(folder, trial, bone, format, warnings));
    found |= std::filesystem::exists(TrackingPath(folder, trial, bone));
  }
  if (!found) {
    throw FileError(folder, fmt::format("holds no poses of this trial; expected files such as {}",
                                        TrackingPath({}, trial, 0).string()));
  }
  return poses;
}

void WriteTrialPoses(const std::filesystem::path& folder, const Trial& trial,
                     std::span<const PoseSeries> poses, const TrackingFormat& format) {
  for (int bone = 0; bone < trial.bone_count(); ++bone)
    WriteTracking(TrackingPath(folder, trial, bone), poses[bone], format);
}

}  // namespace bonetrack
