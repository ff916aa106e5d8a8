#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/trial_corrections.h"

namespace bonetrack {

// From the run record in a folder of results, or beside one of its tracking files. Nothing without a record;
// nor, with a warning, for one that is damaged or was made with other calibrations.
std::optional<Corrections> RecordedCorrections(const std::filesystem::path& poses, const Trial& trial,
                                               std::vector<std::string>& warnings);

// As a tracking set keeps them: empty if they are the trial's own, so that the set follows the trial file.
Corrections UnlessOwn(const Trial& trial, const Corrections& corrections);

}  // namespace bonetrack
