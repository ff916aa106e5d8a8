#include "io/medical/itk_image.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/limits.h"
#include "io/text/text.h"

namespace bonetrack {

std::string ItkHeader::Field(const std::string& key) const {
  const auto found = fields.find(key);
  // DICOM pads a UID with a zero byte.
  return found == fields.end() ? "" : std::string(Trimmed(found->second.substr(0, found->second.find('\0'))));
}

void RequireVolumeSize(const std::filesystem::path& path, const Vec3& size, int components) {
  if (size.minCoeff() < 1 || components < 1) throw FileError(path, "the image has no voxels");
  if (size.maxCoeff() > kMaxVolumeSide || size.prod() * components > static_cast<double>(kMaxVoxels)) {
    throw FileError(
        path, fmt::format("{} x {} x {} voxels is past the limit of {} a side and {} in all; crop the image",
                          size.x(), size.y(), size.z(), kMaxVolumeSide, kMaxVoxels));
  }
}

}  // namespace bonetrack
