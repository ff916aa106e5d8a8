#include "io/medical/transform_file.h"

#include <fmt/format.h>
#include <sstream>
#include <vector>

#include <span>
#include "core/error.h"
#include "io/disk/files.h"
#include "io/medical/itk_transform.h"
#include "io/text/text.h"

// ITK gives each kind of transform its meaning. The lines are split here, because ITK's reader names no line,
// and takes a list of numbers that is cut short.

namespace bonetrack {
namespace {

std::vector<double> TransformNumbers(const std::filesystem::path& path, int line, const std::string& text) {
  std::vector<double> numbers;
  std::istringstream words(text);
  words.imbue(std::locale::classic());
  while (!(words >> std::ws).eof()) {
    if (!(words >> numbers.emplace_back())) {
      throw FileError(path, line, "expected numbers with decimal points, separated by spaces");
    }
  }
  return numbers;
}

std::vector<TransformEntry> ReadTransformEntries(const std::filesystem::path& path) {
  std::vector<TransformEntry> entries;
  std::istringstream lines(ReadTextFile(path));
  int line = 0;
  for (std::string text; std::getline(lines, text);) {
    ++line;
    text = std::string(Trimmed(text));
    const size_t colon = text.find(':');
    if (text.starts_with('#') || colon == std::string::npos) {
      if (text.empty() || text.starts_with('#') || entries.empty()) continue;
      throw FileError(path, line, "expected \"Transform:\", \"Parameters:\" or \"FixedParameters:\"");
    }
    const std::string key = LowerCase(Trimmed(text.substr(0, colon)));
    const std::string value(Trimmed(text.substr(colon + 1)));
    if (key == "transform") entries.push_back({.line = line, .type = value});
    if (entries.empty()) continue;
    if (key == "parameters") entries.back().parameters = TransformNumbers(path, line, value);
    if (key == "fixedparameters") entries.back().fixed_parameters = TransformNumbers(path, line, value);
  }
  if (entries.empty())
    throw FileError(path, "not an ITK text transform; save it as .tfm, not as .h5 or .mat");
  return entries;
}

}  // namespace

Eigen::Affine3d ReadTransformFile(const std::filesystem::path& path) {
  const std::vector<TransformEntry> entries = ReadTransformEntries(path);
  if (entries.size() == 1) return TransformOfEntry(path, entries[0]);
  if (!entries[0].type.starts_with("CompositeTransform")) {
    throw FileError(path, entries[1].line,
                    "a second transform; keep one, or save them as a composite transform");
  }
  // ITK applies the last one first.
  Eigen::Affine3d product = Eigen::Affine3d::Identity();
  for (const TransformEntry& entry : std::span(entries).subspan(1))
    product = product * TransformOfEntry(path, entry);
  return product;
}

Pose ReadRigidTransformFile(const std::filesystem::path& path) {
  const Eigen::Affine3d affine = ReadTransformFile(path);
  if (!Mat3(affine.linear()).isUnitary(1e-3)) {
    throw FileError(path, "this transform scales or shears; a rigid one is needed here");
  }
  if (affine.linear().determinant() < 0) {
    throw FileError(
        path, "this transform is a reflection, which would mirror the bone; a rigid one is needed here");
  }
  return Orthonormalised(Pose(affine.matrix()));
}

}  // namespace bonetrack
