#pragma once

#include <string_view>

namespace bonetrack {

std::string_view Version();

}  // namespace bonetrack
