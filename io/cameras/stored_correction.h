#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <vector>

#include "core/trial_corrections.h"

namespace bonetrack {

// A camera's correction as run records, sessions and corrections files hold it. It stays true if the trial's
// CameraDelay changes: its delay is the TotalDelay, and its images count from the camera's first file.
struct StoredCorrection {
  CameraCorrection correction;
  std::array<double, 12> calibration = {};  // the projection matrix that it corrects, row by row
  double warp_pixels = 0;                   // for whoever reads the file
  bool operator==(const StoredCorrection&) const = default;
};

// One for each camera.
std::vector<StoredCorrection> StoreCorrections(const Trial& trial, const Corrections& corrections);
// Nothing if they were made for other calibrations. If none is stored, none is returned.
std::optional<Corrections> RestoreCorrections(const Trial& trial,
                                              const std::vector<StoredCorrection>& stored);

nlohmann::json StoredCorrectionsJson(const std::vector<StoredCorrection>& stored);
// Throws Error or one of the JSON library's exceptions; the caller names the file.
std::vector<StoredCorrection> JsonStoredCorrections(const nlohmann::json& json);

}  // namespace bonetrack
