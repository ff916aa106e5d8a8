#include "workspace/workspace_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/limits.h"
#include "io/disk/files.h"
#include "io/medical/readers.h"
#include "io/results/session_file.h"
#include "io/settings/filter_file.h"
#include "io/trial/load_trial.h"
#include "io/trial/trial_layout.h"
#include "workspace/recorded_corrections.h"

namespace bonetrack {
namespace {

size_t VersionOf(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

// Only a file that was taken in whole gets a version, so that Save never replaces any other unasked.
void LoadFile(LoadedTrial& loaded, const std::filesystem::path& path, const std::function<bool()>& load,
              std::vector<std::string>* errors = nullptr) {
  if (!std::filesystem::exists(path)) return;
  try {
    const size_t version = VersionOf(ReadBinaryFile(path, kMaxTextBytes));
    if (load()) loaded.file_versions[path] = version;
  } catch (const FileError& error) {
    loaded.warnings.emplace_back(error.what());
    if (errors != nullptr) errors->emplace_back(error.what());
  }
}

bool SamePoses(const KeyedTrack& a, const KeyedTrack& b) {
  return std::ranges::equal(a.keys(), b.keys(), [](const auto& one, const auto& other) {
    return one.first == other.first && one.second.lab_from_bone.isApprox(other.second.lab_from_bone, 1e-7);
  });
}

}  // namespace

std::filesystem::path SessionPath(const Trial& trial) {
  return trial.path.parent_path() / (trial.name + ".bonetrack.json");
}

LoadedTrial LoadTrialAndWork(const std::filesystem::path& trial_path) {
  return LoadWork(
      std::make_shared<const Trial>(LoadTrial(std::filesystem::absolute(trial_path), ItkReaders())));
}

LoadedTrial LoadWork(std::shared_ptr<const Trial> shared_trial) {
  const Trial& trial = *shared_trial;
  LoadedTrial loaded = {std::move(shared_trial), EmptyDocument(trial), trial.warnings};
  Document& document = loaded.document;
  LoadFile(loaded, SessionPath(trial), [&] {
    std::vector<std::string> left_out;
    document = ParseSession(ReadTextFile(SessionPath(trial)), SessionPath(trial), trial, left_out);
    for (const std::string& why : left_out)
      loaded.warnings.push_back(fmt::format("{}: not all was opened: {}", SessionPath(trial).string(), why));
    return left_out.empty();
  });
  for (size_t camera = 0; camera < trial.masks.size(); ++camera) {
    if (!document.masks[camera] || trial.masks[camera].pixels.empty() ||
        document.masks[camera]->pixels == trial.masks[camera].pixels)
      continue;
    loaded.warnings.push_back(
        fmt::format("{}: the mask painted on camera {} is used in place of its MaskFile; Cameras > Discard "
                    "Painted Masks goes back to that",
                    SessionPath(trial).string(), camera + 1));
  }
  LoadFile(loaded, DefaultFiltersPath(trial), [&] {
    const CameraFilters filters = ReadDefaultFilters(trial);
    if (FormatFilters(filters) != FormatFilters(document.filters.front()))
      document.filters.assign(trial.cameras.size(), filters);
    return true;
  });
  bool tracked_elsewhere = false;
  for (int bone = 0; bone < trial.bone_count(); ++bone) {
    const std::filesystem::path path = TrackingPath(DefaultTrackingFolder(trial), trial, bone);
    const auto load = [&] {
      const TrackingTable table = ReadTracking(path);
      std::shared_ptr<const BoneTrack>& stored = document.sets[document.active_set].bones[bone];
      BoneTrack track = *stored;
      track.curve.Assign(ColumnForBone(table, path, trial, bone, &loaded.warnings));
      track.DropStaleFits(stored->curve);
      tracked_elsewhere |= !SamePoses(track.curve, stored->curve);
      stored = std::make_shared<BoneTrack>(std::move(track));
      return table.bones.size() == 1 && std::ssize(table.bones.front()) <= trial.frame_count;
    };
    LoadFile(loaded, path, load, &loaded.unusable_tracks);
  }
  if (tracked_elsewhere) {
    Corrections& corrections = document.sets[document.active_set].corrections;
    corrections =
        RecordedCorrections(DefaultTrackingFolder(trial), trial, loaded.warnings).value_or(corrections);
  }
  return loaded;
}

std::vector<std::filesystem::path> SaveWork(const Trial& trial, const Document& document,
                                            FileVersions& versions, OnConflict on_conflict) {
  // The session file goes last: after a crash in between, the newer files before it win.
  std::vector<std::pair<std::filesystem::path, std::string>> files;
  for (int bone = 0; bone < trial.bone_count(); ++bone) {
    const PoseSeries poses = document.sets[document.active_set].bones[bone]->curve.Series(trial.frame_count);
    files.emplace_back(TrackingPath(DefaultTrackingFolder(trial), trial, bone), FormatTracking({&poses, 1}));
  }
  files.emplace_back(DefaultFiltersPath(trial), FormatFilters(document.filters.front()));
  files.emplace_back(SessionPath(trial), FormatSession(trial, document));

  std::vector<std::filesystem::path> copies;
  for (const auto& [path, text] : files) {
    if (!std::filesystem::exists(path)) continue;
    const size_t version = VersionOf(ReadBinaryFile(path, kMaxTextBytes));
    if (version == VersionOf(text) || (versions.contains(path) && versions[path] == version)) continue;
    if (on_conflict == OnConflict::kRefuse) {
      throw SaveConflict(fmt::format(
          "{} holds work that is not open here: another program changed it, or it could not be read in full.",
          path.string()));
    }
    copies.push_back(KeepCopy(path));
  }
  for (const auto& [path, text] : files) {
    WriteAtomically(path, text);
    versions[path] = VersionOf(text);
  }
  return copies;
}

void RequireTrackingFileOrNone(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path) ||
      (std::filesystem::is_regular_file(path) && std::filesystem::is_empty(path)))
    return;
  try {
    ReadTracking(path);
  } catch (const FileError&) {
    throw FileError(path, "is not a tracking file, so it was not replaced; choose another name");
  }
}

BoneTask TaskOf(const Trial& trial, const Document& document, int bone) {
  const KeyedTrack& curve = document.sets[document.active_set].bones.at(bone)->curve;
  BoneTask task = {bone, curve.Series(trial.frame_count), document.bone_from_pivot[bone].translation()};
  for (const auto& [frame, key] : curve.keys()) {
    if (key.locked) task.locked_frames.push_back(frame);
  }
  return task;
}

CostSettings ChooseCost(CostKind kind, const std::filesystem::path& file, const LoadedTrial& saved) {
  CostSettings cost = {kind, saved.document.filters, saved.document.background_threshold};
  if (!file.empty()) std::ranges::fill(cost.filters, ReadFilters(file));
  if (file.empty() && kind != CostKind::kGradient)
    ReadDefaultFilters(*saved.trial);  // here a damaged file is an error
  return cost;
}

}  // namespace bonetrack
