#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/pose.h"

namespace bonetrack {

// As an ITK text transform (.tfm), which io/medical reads.
void WriteTransformFile(const std::filesystem::path& path, const Pose& transform);

// <trial_folder>/Transforms/<bone>-DICOM2AUT.tfm, which holds ct_from_bone.
std::filesystem::path CtTransformPath(const std::filesystem::path& trial_folder, const std::string& bone);

// That file, or the one spelled <bone>_DICOM2AUT.tfm, if there is one.
std::optional<std::filesystem::path> FindCtTransform(const std::filesystem::path& trial_folder,
                                                     const std::string& bone);

}  // namespace bonetrack
