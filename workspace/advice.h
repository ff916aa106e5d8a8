#pragma once

#include <span>
#include <string>

#include "core/fit.h"

namespace bonetrack {

// What to check if every fit is lost, or doubtful for no known cause; else empty.
std::string AdviceOnLosingAll(std::span<const Fit> fits);

}  // namespace bonetrack
