#pragma once

#include <cstdint>
#include <vector>

#include "gpu/device.h"

namespace bonetrack {

// Sharing with OpenGL, by its handles alone: this library does not link it.

enum class GlSystem { kGlx, kEgl, kWgl };

// For DeviceOptions::context_properties.
std::vector<intptr_t> SharingProperties(GlSystem system, void* context, void* display);

// An RGBA8 texture that a device with those properties can write. Throws DeviceError.
class SharedTexture {
 public:
  SharedTexture(Device& device, unsigned texture, int width, int height);

  // OpenGL must have finished with the texture, and may use it again on return.
  void Fill(const Memory& pixels) const;

 private:
  Device& device_;
  Memory image_;
  size_t width_;
  size_t height_;
};

}  // namespace bonetrack
