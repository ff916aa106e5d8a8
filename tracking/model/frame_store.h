#pragma once

#include <future>
#include <list>
#include <memory>
#include <span>

#include "tracking/model/pyramid.h"

namespace bonetrack {

struct FrameImage {
  Radiograph radiograph;  // of no size where the camera has no image for this frame
  Pyramid pyramid;
};

// Reads and prepares frames, ahead of need and on all cores. It holds a fixed number of them.
class FrameStore {
 public:
  FrameStore(const Trial& trial, const PyramidLayout& layout);

  // Starts on the first few of the frames that will be wanted next.
  void Expect(std::span<const int> frames);
  // Waits for the image. Throws FileError.
  std::shared_ptr<const FrameImage> Get(int frame, int camera);

  double waiting_seconds() const { return waiting_seconds_; }

 private:
  struct Entry {
    int frame = 0;
    std::vector<std::shared_future<std::shared_ptr<const FrameImage>>> cameras;
  };

  const Entry& Start(int frame);

  const Trial& trial_;
  const PyramidLayout& layout_;
  size_t ahead_;
  std::list<Entry> entries_;  // most recently wanted first
  double waiting_seconds_ = 0;
};

}  // namespace bonetrack
