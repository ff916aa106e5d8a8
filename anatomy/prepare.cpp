#include "anatomy/prepare.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "anatomy/segmentation.h"
#include "core/error.h"
#include "core/surface.h"
#include "io/bones/ct_transform_file.h"
#include "io/bones/stl_file.h"
#include "io/bones/volume_file.h"
#include "io/cameras/camera_file.h"
#include "io/disk/files.h"
#include "io/images/video_files.h"
#include "io/medical/medical_image_file.h"
#include "io/text/text.h"
#include "io/trial/trial_file.h"

namespace bonetrack {
namespace {

// Calls visit(offset in the segment, CT value) for each of its voxels.
template <typename Visit>
void ForEachValue(const Scan& ct, const Segment& segment, Visit visit) {
  const Index3 corner = (ct.grid.ct_from_index.inverse() * segment.grid.ct_from_index)
                            .translation()
                            .array()
                            .round()
                            .cast<int>();
  ForEachIndex(segment.grid.size, [&](const Index3& index) {
    const size_t offset = segment.grid.Offset(index);
    if (segment.inside[offset] != 0) visit(offset, ct.values[ct.grid.Offset(corner + index)]);
  });
}

std::vector<Segment> FindBones(const PrepareRequest& request, const Scan& ct) {
  if (request.threshold) return SegmentByThreshold(ct, *request.threshold, request.smallest_share);
  std::vector<Segment> segments = ReadSegments(request.labels);
  if (segments.empty()) throw FileError(request.labels, "labels nothing; segment at least one bone");
  const auto speck = [](const Segment& segment) {
    return std::ssize(segment.inside) - std::ranges::count(segment.inside, 0) < 8;
  };
  if (2 * std::ranges::count_if(segments, speck) > std::ssize(segments))
    throw FileError(request.labels,
                    "most of its labels are a few voxels; check that it is the segmentation, and not the CT");
  for (Segment& segment : segments) {
    segment = OnGrid(segment, ct.grid);
    if (segment.inside.empty())
      throw FileError(
          request.labels,
          fmt::format("\"{}\" lies outside the CT; check that the segmentation was made on this scan",
                      segment.name));
  }
  return segments;
}

// A name becomes a file's, and must differ from the others' on any file system.
void NameBones(std::vector<Segment>& segments, const std::vector<std::string>& names,
               std::vector<std::string>& warnings) {
  if (!names.empty() && names.size() != segments.size())
    throw Error(fmt::format("{} names were given, but there are {} bones.", names.size(), segments.size()));
  std::set<std::string> taken;
  for (size_t i = 0; i < segments.size(); ++i) {
    const std::string wanted = names.empty() ? segments[i].name : names[i];
    std::string base(Trimmed(wanted, " .\t"));
    std::ranges::replace_if(base, [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; }, '_');
    base = BoneName((base.empty() ? "bone" : base) + ".tif");
    std::string name = base;
    for (int number = 2; !taken.insert(LowerCase(name)).second; ++number)
      name = fmt::format("{}_{}", base, number);
    if (name != wanted) warnings.push_back(fmt::format("the bone \"{}\" is saved as \"{}\"", wanted, name));
    segments[i].name = name;
  }
}

// Hounsfield units get the usual 1024, so that air is about 0; every voxel of a bone ends above 0.
void ChooseIntensities(const Scan& ct, const std::vector<Segment>& segments, PrepareSummary& summary) {
  double least = INFINITY;
  double most = -least;
  bool whole = true;
  for (const Segment& segment : segments) {
    ForEachValue(ct, segment, [&](size_t, double value) {
      least = std::min(least, value);
      most = std::max(most, value);
      whole = whole && value == std::round(value);
    });
  }
  const double shift = std::max(std::ranges::min(ct.values) < -100 ? 1024.0 : 0.0, -least);
  summary.intensity_scale = SixteenBitScale(most + shift + 1, whole);
  summary.intensity_offset = summary.intensity_scale * shift;
  if (summary.intensity_scale * (least + shift) < 1) ++summary.intensity_offset;
}

TrialDescription CheckedCameras(const PrepareRequest& request, std::vector<std::string>& warnings) {
  if (request.calibrations.size() != request.image_folders.size())
    throw Error("Give one image folder for each calibration.");
  TrialDescription trial;
  std::vector<Camera> cameras;
  for (size_t i = 0; i < request.calibrations.size(); ++i) {
    trial.cameras.push_back({request.calibrations[i], request.image_folders[i]});
    cameras.push_back(ReadCamera(request.calibrations[i], &warnings));
  }
  OpenVideos(trial.cameras, cameras, false, warnings);
  return trial;
}

}  // namespace

PrepareSummary Prepare(const PrepareRequest& request,
                       const std::function<void(const std::string&)>& on_step) {
  const auto announce = [&](const std::string& step) {
    if (on_step) on_step(step);
  };
  if (request.labels.empty() != request.threshold.has_value())
    throw Error("Give either a segmentation or a threshold.");
  PrepareSummary summary;
  TrialDescription trial = CheckedCameras(request, summary.warnings);
  announce("Reading the CT");
  const Scan ct = ReadScan(request.ct, request.series);
  announce("Finding the bones");
  std::vector<Segment> segments = FindBones(request, ct);
  NameBones(segments, request.names, summary.warnings);
  ChooseIntensities(ct, segments, summary);
  RequireWritableFolder(request.out);
  for (const Segment& segment : segments) {
    announce("Writing " + segment.name);
    PreparedBone bone = {segment.name, request.out / "Volumes" / (segment.name + ".tif"),
                         request.out / "Models" / (segment.name + ".stl"),
                         CtTransformPath(request.out, segment.name), ct.grid.Spacing()};
    std::vector<uint16_t> values(segment.inside.size());
    ForEachValue(ct, segment, [&](size_t offset, double value) {
      values[offset] = static_cast<uint16_t>(
          std::clamp(std::round(summary.intensity_scale * value + summary.intensity_offset), 1.0, 65535.0));
      ++bone.voxel_count;
    });
    const PlacedVolume placed = PlaceVolume(segment.grid, std::move(values));
    WriteTiffVolume(bone.volume_file, placed.volume);
    WriteStl(bone.mesh_file, ExtractSurface(placed.volume));
    WriteTransformFile(bone.transform_file, placed.ct_from_bone);
    trial.bones.push_back(
        {.volume = bone.volume_file, .voxel_size = bone.voxel_size, .mesh = bone.mesh_file});
    summary.bones.push_back(std::move(bone));
  }
  summary.trial_file = request.out / (request.trial_name + ".cfg");
  if (std::filesystem::exists(summary.trial_file))
    summary.warnings.push_back(fmt::format("the earlier {} is kept as {}", summary.trial_file.string(),
                                           KeepCopy(summary.trial_file).filename().string()));
  WriteTrialDescription(summary.trial_file, trial);
  return summary;
}

}  // namespace bonetrack
