#pragma once

#include <array>
#include <filesystem>

#include "core/volume.h"

namespace bonetrack {

// A multi-page grey TIFF. `flip` reverses the columns, the rows and the pages. docs/formats.md gives the rule
// for signed and float samples.
Volume ReadTiffVolume(const std::filesystem::path& path, const Vec3& voxel_size,
                      const std::array<bool, 3>& flip = {});

// Unsigned, with 8 bits where full_scale is 255 and 16 otherwise. The voxel size is not stored.
void WriteTiffVolume(const std::filesystem::path& path, const Volume& volume);

}  // namespace bonetrack
