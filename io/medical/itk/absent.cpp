// Takes the place of this folder's other files where BONETRACK_ITK is off.

#include "io/medical/itk_image.h"
#include "io/medical/itk_transform.h"
#include "io/trial/medical_readers.h"

namespace bonetrack {

bool IsDicomImage(const std::filesystem::path& path) { throw NeedsItk(path); }

ItkHeader ReadItkHeader(const std::filesystem::path& path, MedicalFormat) { throw NeedsItk(path); }

ItkImage ReadItkImage(const std::filesystem::path& path, MedicalFormat) { throw NeedsItk(path); }

Eigen::Affine3d TransformOfEntry(const std::filesystem::path& path, const TransformEntry&) {
  throw NeedsItk(path);
}

}  // namespace bonetrack
