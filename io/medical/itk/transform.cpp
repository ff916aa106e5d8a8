#include <fmt/core.h>
#include <itkTransform.h>
#include <itkTransformFactoryBase.h>

#include <itksys/SystemTools.hxx>

#include "core/error.h"
#include "io/medical/itk_transform.h"

namespace bonetrack {
namespace {

using ItkTransform = itk::Transform<double, 3, 3>;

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

}  // namespace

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

}  // namespace bonetrack
