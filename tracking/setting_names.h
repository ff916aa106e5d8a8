#pragma once

#include <array>
#include <string_view>

namespace bonetrack {

// How the command line, JSON-RPC and run records spell the choices, in the order of their enums.
constexpr std::array<std::string_view, 3> kMethodNames = {"auto", "pso", "simplex"};
constexpr std::array<std::string_view, 3> kCostNames = {"gradient", "ncc", "sad"};
constexpr std::array<std::string_view, 4> kGuessNames = {"current", "previous", "linear", "spline"};

}  // namespace bonetrack
