#pragma once

#include <span>
#include <stop_token>

#include "tracking/sequence/ledger.h"

namespace bonetrack {

// Hides the edges that stay on one place of a detector while the bones move past them: text, hardware, a
// collimator. Returns whether it hid any, which it does only if these steps then fit better.
bool HideFixtures(Ledger& ledger, std::span<const int> steps, const std::stop_token& stop);

}  // namespace bonetrack
