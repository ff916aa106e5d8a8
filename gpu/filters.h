#pragma once

#include <span>

#include "core/filters.h"
#include "gpu/drr.h"

namespace bonetrack {

// Filters need this many planes, the first holding their input.
constexpr int kFilterPlanes = 3;

// How many pixels a chain spreads an image.
int FilterReach(std::span<const Filter> chain);

// Filters every view of a rendered batch. Returns the plane that holds the result.
int ApplyFilters(const DrrBatch& batch, std::span<const Filter> chain);

// A radiograph as recorded, on a device.
struct DeviceRadiograph {
  Memory pixels;
  int width = 0;
  int height = 0;
};

void UploadRadiograph(Device& device, const Radiograph& image, DeviceRadiograph& to);

// A radiograph with bright bones, resampled and filtered.
class FilteredRadiograph {
 public:
  // `view` is `camera` on another grid.
  void Draw(Device& device, const DeviceRadiograph& image, const Camera& camera, const Camera& view,
            std::span<const Filter> chain);

  const Memory& planes() const { return planes_; }
  int offset() const { return offset_; }  // of the result, in floats

 private:
  Memory view_;
  Memory planes_;
  int offset_ = 0;
};

}  // namespace bonetrack
