#pragma once

#include <string>

#include "gpu/opencl.h"

namespace bonetrack {

// Builds kernels/common.cl and kernels/<file>.cl, or loads what an earlier run built from the user's cache
// folder. A cache that is missing, read-only or damaged only costs time.
cl::Program BuildProgram(const cl::Context& context, const cl::Device& device, const std::string& file,
                         const std::string& flags);

}  // namespace bonetrack
