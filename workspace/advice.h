#pragma once

#include <span>
#include <string>

#include "core/fit.h"

namespace bonetrack {

// What to check if no fit is sure to have found its bone; else empty.
std::string AdviceOnLosingAll(std::span<const Fit> fits);

}  // namespace bonetrack
