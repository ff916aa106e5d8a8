#pragma once

#include <functional>

namespace bonetrack {

// The cores that this process may use.
int CoreCount();

// Calls body(index) for every index in [0, count) on all cores, and rethrows the first exception.
void ParallelFor(int count, const std::function<void(int)>& body);

}  // namespace bonetrack
