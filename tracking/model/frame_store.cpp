#include "tracking/model/frame_store.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/stopwatch.h"

namespace bonetrack {

FrameStore::FrameStore(const Trial& trial, const PyramidLayout& layout) : trial_(trial), layout_(layout) {
  constexpr size_t kMostPixelsAhead = size_t{1} << 27;
  size_t pixels = 1;
  for (const Camera& camera : trial.cameras) pixels += static_cast<size_t>(camera.width) * camera.height;
  ahead_ = 1 + std::min<size_t>(std::max(1, CoreCount() / trial.camera_count()), kMostPixelsAhead / pixels);
}

const FrameStore::Entry& FrameStore::Start(int frame) {
  constexpr size_t kKeptBehind = 3;
  if (const auto found = std::ranges::find(entries_, frame, &Entry::frame); found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
    return entries_.front();
  }
  if (entries_.size() >= ahead_ + kKeptBehind) entries_.pop_back();
  Entry& entry = entries_.emplace_front(frame);
  for (int camera = 0; camera < trial_.camera_count(); ++camera) {
    entry.cameras.emplace_back(
        std::async(std::launch::async, [&video = *trial_.videos[camera], &layout = layout_, frame, camera] {
          auto image = std::make_shared<FrameImage>();
          if (video.Covers(frame)) {
            image->radiograph = video.Read(frame);
            image->pyramid = BuildPyramid(image->radiograph, layout, camera);
          } else {
            image->pyramid.blank = true;
          }
          return std::shared_ptr<const FrameImage>(image);
        }));
  }
  return entry;
}

void FrameStore::Expect(std::span<const int> frames) {
  for (const int frame : frames.first(std::min(frames.size(), ahead_))) Start(frame);
}

std::shared_ptr<const FrameImage> FrameStore::Get(int frame, int camera) {
  trial_.CheckFrame(frame);
  const Stopwatch stopwatch;
  const auto future = Start(frame).cameras[camera];
  future.wait();
  waiting_seconds_ += stopwatch.Seconds();
  try {
    return future.get();
  } catch (...) {
    entries_.pop_front();  // the user may mend the file
    throw;
  }
}

}  // namespace bonetrack
