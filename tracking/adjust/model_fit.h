#pragma once

#include "tracking/sequence/ledger.h"

namespace bonetrack {

// Learns from these steps what each bone's volume lacks, in turn with their poses, and gives the scene the
// models that fit better. Returns for each task the covariance of its poses' remaining bias, in the bone's
// axes, or nothing where the model stays as it was.
std::vector<std::optional<Mat6>> FitModels(Ledger& ledger, std::span<const int> steps,
                                           const std::stop_token& stop);

}  // namespace bonetrack
