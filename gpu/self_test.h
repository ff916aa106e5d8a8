#pragma once

#include "gpu/device.h"

namespace bonetrack {

// Renders a block whose line integrals are known, and throws DeviceError if the device gets them wrong.
void SelfTest(const std::shared_ptr<Device>& device);

}  // namespace bonetrack
