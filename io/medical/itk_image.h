#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/scan.h"
#include "io/bones/medical_formats.h"

namespace bonetrack {

// One file as ITK's readers give it. This keeps their headers, which compile slowly, in one place.

struct ItkHeader {
  Grid grid;  // not yet checked for right angles
  int components = 1;
  std::map<std::string, std::string> fields;  // DICOM tags are spelled "0020|000e"

  // Without the blanks round it; empty where there is no such field.
  std::string Field(const std::string& key) const;
};

bool IsDicomImage(const std::filesystem::path& path);

// Throws FileError, also for an image past the size limits.
ItkHeader ReadItkHeader(const std::filesystem::path& path, MedicalFormat format);

struct ItkImage {
  ItkHeader header;
  std::vector<float> values;  // a voxel's components lie together
};

ItkImage ReadItkImage(const std::filesystem::path& path, MedicalFormat format);

// Throws FileError for a size past the limits.
void RequireVolumeSize(const std::filesystem::path& path, const Vec3& size, int components);

}  // namespace bonetrack
