#include "io/medical/dicom_series.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/error.h"
#include "io/medical/itk_image.h"

namespace bonetrack {
namespace {

constexpr const char* kSeriesUidTag = "0020|000e";
constexpr const char* kSeriesNumberTag = "0020|0011";
constexpr const char* kSeriesDescriptionTag = "0008|103e";

struct DicomSlice {
  std::filesystem::path path;
  Grid grid;

  Vec3 Position() const { return grid.ct_from_index.translation(); }
  std::string Name() const { return path.filename().string(); }
};

struct DicomSeries {
  std::string number;
  std::string description;
  std::vector<DicomSlice> slices;
};

// By UID.
std::map<std::string, DicomSeries> ListDicomSeries(const std::filesystem::path& folder, bool subfolders) {
  std::map<std::string, DicomSeries> found;
  namespace fs = std::filesystem;
  for (auto entry = fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied);
       entry != fs::recursive_directory_iterator(); ++entry) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || !subfolders) entry.disable_recursion_pending();
    if (hidden || !entry->is_regular_file() || !IsDicomImage(entry->path())) continue;
    const ItkHeader header = ReadItkHeader(entry->path(), MedicalFormat::kDicom);
    DicomSeries& series = found[header.Field(kSeriesUidTag)];
    series.number = header.Field(kSeriesNumberTag);
    series.description = header.Field(kSeriesDescriptionTag);
    series.slices.push_back({entry->path(), header.grid});
  }
  return found;
}

std::vector<DicomSlice> ChooseDicomSeries(const std::filesystem::path& folder,
                                          const std::map<std::string, DicomSeries>& found,
                                          const std::string& wanted) {
  if (found.empty()) {
    throw FileError(
        folder,
        "no DICOM images here; name the folder of the CT's slices, or a NRRD, NIfTI or MetaImage file");
  }
  std::vector<const DicomSeries*> matches;
  std::string list;
  for (const auto& [uid, series] : found) {
    if (wanted.empty() || wanted == uid || wanted == series.number) matches.push_back(&series);
    list += fmt::format("\n  series {} \"{}\": {} images, UID {}", series.number, series.description,
                        series.slices.size(), uid);
  }
  if (matches.size() == 1) return matches[0]->slices;
  if (matches.empty())
    throw FileError(folder, fmt::format("there is no series {}. The folder holds:{}", wanted, list));
  throw FileError(folder,
                  fmt::format("this folder holds {} DICOM series; choose one by number or UID with --series, "
                              "or name one of its slices:{}",
                              found.size(), list));
}

// Sorts the slices along their normal, and checks that they form one even, upright stack.
Grid StackDicomSlices(const std::filesystem::path& folder, std::vector<DicomSlice>& slices) {
  const Mat3 axes = slices[0].grid.ct_from_index.linear();
  const Vec3 normal = axes.col(0).cross(axes.col(1)).normalized();
  const double pixel = axes.col(0).norm();
  for (const DicomSlice& slice : slices) {
    const double turned = (slice.grid.ct_from_index.linear() - axes).leftCols<2>().norm();
    if (slice.grid.size != slices[0].grid.size || slice.grid.size.z() != 1 || !(turned < 1e-3 * pixel)) {
      throw FileError(folder,
                      fmt::format("{} and {} are not slices of one stack: their size, pixel spacing or "
                                  "orientation differs. Move scout and other images out of the folder",
                                  slices[0].Name(), slice.Name()));
    }
  }
  std::ranges::sort(slices, {}, [&](const DicomSlice& slice) { return slice.Position().dot(normal); });

  const int count = static_cast<int>(slices.size());
  std::vector<double> gaps;
  for (int i = 1; i < count; ++i)
    gaps.push_back((slices[i].Position() - slices[i - 1].Position()).dot(normal));
  const auto [narrowest, widest] = std::ranges::minmax_element(gaps);
  const auto pair_at = [&](auto gap) {
    return fmt::format("{} and {}", slices[gap - gaps.begin()].Name(), slices[gap - gaps.begin() + 1].Name());
  };
  if (*narrowest < 1e-3 * pixel) {
    throw FileError(
        folder, fmt::format("{} lie at the same position; keep one copy or phase of the scan in the folder",
                            pair_at(narrowest)));
  }
  const double step = (slices.back().Position() - slices[0].Position()).dot(normal) / (count - 1);
  for (int i = 0; i < count; ++i) {
    const Vec3 off = slices[i].Position() - slices[0].Position() - i * step * normal;
    // Scanners round positions to two or three decimals.
    if (std::abs(off.dot(normal)) > 0.1 * step) {
      throw FileError(
          folder, fmt::format("uneven slice spacing: {:.4g} mm between {}, but {:.4g} mm between {}. Restore "
                              "any missing slices, or resample the scan to an even grid",
                              *narrowest, pair_at(narrowest), *widest, pair_at(widest)));
    }
    if (off.cross(normal).norm() > 0.25 * pixel) {
      throw FileError(
          folder,
          "the slices are shifted sideways, as by a tilted gantry; resample the scan to a rectangular grid");
    }
  }
  Grid grid = slices[0].grid;
  grid.size.z() = count;
  grid.ct_from_index.linear().col(2) = step * normal;
  RequireVolumeSize(folder, grid.size.cast<double>(), 1);
  return grid;
}

}  // namespace

Scan ReadDicomSeries(const std::filesystem::path& path, const std::string& series) {
  const bool is_folder = std::filesystem::is_directory(path);
  const std::filesystem::path folder = is_folder ? path : std::filesystem::absolute(path).parent_path();
  const std::string wanted =
      is_folder || !series.empty() ? series : ReadItkHeader(path, MedicalFormat::kDicom).Field(kSeriesUidTag);
  std::vector<DicomSlice> slices = ChooseDicomSeries(folder, ListDicomSeries(folder, is_folder), wanted);

  // One file may hold the whole stack.
  Scan scan{.grid = slices.size() == 1 ? slices[0].grid : StackDicomSlices(folder, slices)};
  if (scan.grid.size.z() == 1) throw FileError(slices[0].path, "this series has only one slice");
  scan.values.reserve(scan.grid.Count());
  for (const DicomSlice& slice : slices) {
    const ItkImage image = ReadItkImage(slice.path, MedicalFormat::kDicom);
    if (image.header.components != 1) throw FileError(slice.path, "this is a colour image, not a CT slice");
    scan.values.insert(scan.values.end(), image.values.begin(), image.values.end());
  }
  return scan;
}

}  // namespace bonetrack
