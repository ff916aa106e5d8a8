#include "io/medical/medical_image_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "core/error.h"
#include "core/limits.h"
#include "io/disk/files.h"
#include "io/medical/dicom_series.h"
#include "io/medical/itk_image.h"

namespace bonetrack {
namespace {

void RequireRightAngles(const std::filesystem::path& path, const Grid& grid) {
  if (!grid.ct_from_index.matrix().allFinite() || !(grid.Spacing().minCoeff() > 0)) {
    throw FileError(path, "the voxel size, direction or origin is not a usable number");
  }
  if (!Mat3(grid.ct_from_index.linear().colwise().normalized()).isUnitary(1e-3)) {
    throw FileError(path,
                    "the image's axes are not at right angles, as with a tilted gantry; resample it to a "
                    "rectangular grid");
  }
}

ItkImage ReadMedicalImage(const std::filesystem::path& path) {
  const std::optional<MedicalFormat> format = MedicalFormatOf(path);
  if (!format)
    throw FileError(path, "expected a NRRD, NIfTI or MetaImage file (.nrrd, .nii, .nii.gz, .mha, .mhd)");
  ItkImage image = ReadItkImage(path, *format);
  RequireRightAngles(path, image.header.grid);
  // Masked images mark their background with NaN.
  std::ranges::replace_if(image.values, [](float value) { return !std::isfinite(value); }, 0.0F);
  return image;
}

// The box round each non-zero value of one layer.
std::map<float, IndexBox> LabelBoxes(const std::filesystem::path& path, const ItkImage& image, int layer) {
  std::map<float, IndexBox> boxes;
  const Grid& grid = image.header.grid;
  ForEachIndex(grid.size, [&](const Index3& index) {
    const float label = image.values[grid.Offset(index) * image.header.components + layer];
    if (label == 0) return;
    boxes[label].extend(index);
    if (label != std::round(label) || boxes.size() > kMaxBones) {
      throw FileError(path,
                      fmt::format("this is not a label map: expected 0 for the background and a whole number "
                                  "for each of at most {} bones",
                                  kMaxBones));
    }
  });
  return boxes;
}

Segment CutSegment(const ItkImage& image, int layer, float label, const IndexBox& box, std::string name) {
  const Grid& grid = image.header.grid;
  Segment segment{.name = std::move(name), .grid = grid.Cropped(box)};
  segment.inside.reserve(segment.grid.Count());
  ForEachIndex(segment.grid.size, [&](const Index3& index) {
    segment.inside.push_back(image.values[grid.Offset(index + box.min()) * image.header.components + layer] ==
                             label);
  });
  return segment;
}

std::vector<Segment> SlicerSegments(const std::filesystem::path& path, const ItkImage& image) {
  const ItkHeader& header = image.header;
  std::map<int, std::map<float, IndexBox>> layer_boxes;
  std::vector<Segment> segments;
  for (int number = 0; header.fields.contains(fmt::format("Segment{}_Name", number)); ++number) {
    const auto field = [&](const char* key) {
      return header.Field(fmt::format("Segment{}_{}", number, key));
    };
    // Slicer 4.10 and older give each segment a layer of its own, and name neither layer nor value.
    const int layer =
        field("Layer").empty() ? (header.components > 1 ? number : 0) : std::atoi(field("Layer").c_str());
    const auto label =
        static_cast<float>(field("LabelValue").empty() ? 1 : std::atoi(field("LabelValue").c_str()));
    if (layer < 0 || layer >= header.components) {
      throw FileError(
          path, fmt::format("segment \"{}\" is in layer {}, which the file lacks", field("Name"), layer));
    }
    if (!layer_boxes.contains(layer)) layer_boxes[layer] = LabelBoxes(path, image, layer);
    const auto box = layer_boxes[layer].find(label);
    if (box != layer_boxes[layer].end())
      segments.push_back(CutSegment(image, layer, label, box->second, field("Name")));
  }
  return segments;
}

}  // namespace

Scan ReadScan(const std::filesystem::path& path, const std::string& series) {
  if (!std::filesystem::exists(path)) throw FileError(path, "no such file or folder");
  if (std::filesystem::is_directory(path) || (!IsMedicalImageFile(path) && IsDicomImage(path))) {
    Scan scan = ReadDicomSeries(path, series);
    RequireRightAngles(path, scan.grid);
    return scan;
  }
  ItkImage image = ReadMedicalImage(path);
  if (image.header.components != 1) {
    throw FileError(
        path, fmt::format("a CT has one value a voxel, but this image has {}", image.header.components));
  }
  return {.grid = image.header.grid, .values = std::move(image.values)};
}

std::vector<Segment> ReadSegments(const std::filesystem::path& path) {
  const ItkImage image = ReadMedicalImage(path);
  if (image.header.fields.contains("Segment0_Name")) return SlicerSegments(path, image);
  if (image.header.components != 1) {
    throw FileError(path, "a label map has one value a voxel, unless it is a segmentation saved by Slicer");
  }
  std::vector<Segment> segments;
  for (const auto& [label, box] : LabelBoxes(path, image, 0)) {
    segments.push_back(CutSegment(image, 0, label, box, fmt::format("bone{:.0f}", label)));
  }
  return segments;
}

PlacedVolume ReadMedicalVolume(const std::filesystem::path& path) {
  const Scan scan = ReadScan(path);
  const float largest = std::ranges::max(scan.values);
  if (largest <= 0) throw FileError(path, "the volume is empty: no value is above 0");
  const double scale = SixteenBitScale(
      largest, std::ranges::all_of(scan.values, [](float value) { return value == std::round(value); }));
  std::vector<uint16_t> values(scan.values.size());
  std::ranges::transform(scan.values, values.begin(), [scale](float value) {
    return static_cast<uint16_t>(value > 0 ? std::max(1.0, std::round(value * scale)) : 0);
  });
  return PlaceVolume(scan.grid, std::move(values));
}

}  // namespace bonetrack
