#include "io/medical/transform_file.h"

#include <fmt/format.h>
#include <itkTransform.h>
#include <itkTransformFactoryBase.h>

#include <itksys/SystemTools.hxx>
#include <sstream>
#include <vector>

#include "core/error.h"
#include "io/disk/files.h"
#include "io/medical/itk_image.h"

// ITK gives each kind of transform its meaning. The lines are split here, because ITK's reader names no line,
// and takes a list of numbers that is cut short.

namespace bonetrack {
namespace {

using ItkTransform = itk::Transform<double, 3, 3>;

struct TransformEntry {
  int line = 0;
  std::string type;
  std::optional<std::vector<double>> parameters;
  std::optional<std::vector<double>> fixed_parameters;
};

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
  using Tools = itksys::SystemTools;
  std::vector<TransformEntry> entries;
  std::istringstream lines(ReadTextFile(path));
  int line = 0;
  for (std::string text; std::getline(lines, text);) {
    ++line;
    text = WithoutBlanks(text);
    const size_t colon = text.find(':');
    if (text.starts_with('#') || colon == std::string::npos) {
      if (text.empty() || text.starts_with('#') || entries.empty()) continue;
      throw FileError(path, line, "expected \"Transform:\", \"Parameters:\" or \"FixedParameters:\"");
    }
    const std::string key = Tools::LowerCase(WithoutBlanks(text.substr(0, colon)));
    const std::string value = WithoutBlanks(text.substr(colon + 1));
    if (key == "transform") entries.push_back({.line = line, .type = value});
    if (entries.empty()) continue;
    if (key == "parameters") entries.back().parameters = TransformNumbers(path, line, value);
    if (key == "fixedparameters") entries.back().fixed_parameters = TransformNumbers(path, line, value);
  }
  if (entries.empty())
    throw FileError(path, "not an ITK text transform; save it as .tfm, not as .h5 or .mat");
  return entries;
}

ItkTransform::Pointer NewLinearTransform(const std::filesystem::path& path, const TransformEntry& entry) {
  std::string type = entry.type;
  itksys::SystemTools::ReplaceString(type, "_float_", "_double_");
  itk::TransformFactoryBase::RegisterDefaultTransforms();
  const itk::LightObject::Pointer object = itk::ObjectFactoryBase::CreateInstance(type.c_str());
  if (object) object->UnRegister();  // the factory adds a reference of its own
  const ItkTransform::Pointer transform = dynamic_cast<ItkTransform*>(object.GetPointer());
  if (!transform || !transform->IsLinear() || type.starts_with("Composite")) {
    throw FileError(
        path, entry.line,
        fmt::format("{} cannot be used; save a rigid or affine 3D transform, without any warp", entry.type));
  }
  return transform;
}

Eigen::Affine3d TransformOfEntry(const std::filesystem::path& path, const TransformEntry& entry) {
  const ItkTransform::Pointer transform = NewLinearTransform(path, entry);
  const size_t count = transform->GetNumberOfParameters();
  if (!entry.parameters || entry.parameters->size() != count) {
    throw FileError(path, entry.line,
                    fmt::format("{} needs a \"Parameters:\" line with {} numbers", entry.type, count));
  }
  // The centre. An Euler transform may add a flag for the order of its turns.
  const size_t fixed_count = std::min<size_t>(3, transform->GetFixedParameters().size());
  const std::vector<double> fixed = entry.fixed_parameters.value_or(std::vector<double>());
  if (fixed.size() < fixed_count) {
    throw FileError(
        path, entry.line,
        fmt::format("{} needs a \"FixedParameters:\" line with its centre, such as 0 0 0", entry.type));
  }
  try {
    if (fixed_count > 0)
      transform->SetFixedParameters(ItkTransform::FixedParametersType(fixed.data(), fixed.size()));
    if (count > 0)
      transform->SetParametersByValue(ItkTransform::ParametersType(entry.parameters->data(), count));
  } catch (const itk::ExceptionObject&) {
    throw FileError(path, entry.line, fmt::format("the parameters do not make a {}", entry.type));
  }
  const auto apply = [&](const Vec3& point) {
    return Vec3(transform->TransformPoint(ItkTransform::InputPointType(point.data())).GetDataPointer());
  };
  Eigen::Affine3d affine = Eigen::Affine3d::Identity();
  affine.translation() = apply(Vec3::Zero());
  for (int axis = 0; axis < 3; ++axis)
    affine.linear().col(axis) = apply(Vec3::Unit(axis)) - affine.translation();
  if (!affine.matrix().allFinite()) throw FileError(path, entry.line, "the parameters are out of range");
  return affine;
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

void WriteTransformFile(const std::filesystem::path& path, const Pose& transform) {
  std::vector<double> parameters;
  parameters.reserve(12);
  for (int i = 0; i < 9; ++i) parameters.push_back(transform(i / 3, i % 3));
  for (int row = 0; row < 3; ++row) parameters.push_back(transform(row, 3));
  WriteAtomically(
      path, fmt::format("#Insight Transform File V1.0\n#Transform 0\nTransform: AffineTransform_double_3_3\n"
                        "Parameters: {}\nFixedParameters: 0 0 0\n",
                        fmt::join(parameters, " ")));
}

std::filesystem::path CtTransformPath(const std::filesystem::path& trial_folder, const std::string& bone) {
  return trial_folder / "Transforms" / (bone + "-DICOM2AUT.tfm");
}

std::optional<std::filesystem::path> FindCtTransform(const std::filesystem::path& trial_folder,
                                                     const std::string& bone) {
  for (const auto& path :
       {CtTransformPath(trial_folder, bone), trial_folder / "Transforms" / (bone + "_DICOM2AUT.tfm")}) {
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) return path;
  }
  return std::nullopt;
}

}  // namespace bonetrack
