#pragma once

#include <filesystem>
#include <string>

#include "core/pose.h"
#include "core/scan.h"
#include "core/volume.h"

namespace bonetrack {

// A NRRD, NIfTI or MetaImage file, a folder of DICOM slices, or one slice of such a folder. `series` picks
// among several DICOM series by number or UID. Throws FileError.
Scan ReadScan(const std::filesystem::path& path, const std::string& series = {});

// A label map, or Slicer's .seg.nrrd with its names and overlapping layers. Empty segments are left out.
std::vector<Segment> ReadSegments(const std::filesystem::path& path);

// A bone's volume named by a trial: zero and negative values lie outside the bone. The voxel size comes from
// the file. A left-handed grid has its pages reversed.
PlacedVolume ReadMedicalVolume(const std::filesystem::path& path);

}  // namespace bonetrack
