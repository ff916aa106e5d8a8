#pragma once

#include <future>
#include <list>
#include <memory>
#include <span>

#include "tracking/model/pyramid.h"

namespace bonetrack {

// One of a camera's images, counted as in Video::Read.
struct ImageId {
  int camera = 0;
  int image = 0;
  auto operator<=>(const ImageId&) const = default;
};

struct FrameImage {
  Radiograph radiograph;  // of no size where the camera has no image
  Pyramid pyramid = {.blank = true};
};

// Per camera: the words of its pyramids that are to count as having no data.
using HiddenWords = std::vector<std::vector<int>>;

// Reads and prepares images, ahead of need and on all cores. It holds a fixed number of them.
class FrameStore {
 public:
  FrameStore(const Trial& trial, const PyramidLayout& layout, const ImageOptions& options);

  // Starts on the first few of the images that will be wanted next.
  void Expect(std::span<const ImageId> images);
  // Waits for the image. Throws FileError.
  std::shared_ptr<const FrameImage> Get(const ImageId& id);

  // As in Trial::masks.
  const Image<uint8_t>& Mask(int camera) const { return masks_[camera]; }
  void SetMask(int camera, Image<uint8_t> mask);
  const HiddenWords& hidden() const { return hidden_; }
  void Hide(HiddenWords hidden);

  double waiting_seconds() const { return waiting_seconds_; }

 private:
  struct Entry {
    ImageId id;
    std::shared_future<std::shared_ptr<const FrameImage>> image;
  };

  const Entry& Start(const ImageId& id);

  const Trial& trial_;
  const PyramidLayout& layout_;
  ImageOptions options_;
  std::vector<Image<uint8_t>> masks_;
  HiddenWords hidden_;
  size_t at_once_;            // images that are being read
  size_t ahead_;              // and those that are ready too
  std::list<Entry> entries_;  // most recently wanted first
  double waiting_seconds_ = 0;
};

}  // namespace bonetrack
