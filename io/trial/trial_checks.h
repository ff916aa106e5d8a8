#pragma once

#include <string>
#include <vector>

#include "core/trial.h"
#include "io/trial/trial_file.h"

namespace bonetrack {

// What is probably wrong with a trial that loads: units, cameras that do not meet, swapped folders.
std::vector<std::string> LikelyMistakes(const TrialDescription& description, const Trial& trial);

}  // namespace bonetrack
