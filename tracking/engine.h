#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/filters.h"
#include "core/fit.h"
#include "core/trial.h"
#include "gpu/devices.h"

namespace bonetrack {

enum class CostKind { kGradient, kNcc, kSad };

struct CostSettings {
  CostKind kind = CostKind::kGradient;
  // The rest is for NCC and SAD.
  std::vector<CameraFilters> filters;  // per camera; empty for no filters
  // Drops pixels whose brightest value over all frames, from 0 to 1, is below this.
  std::optional<double> background_threshold;
  bool operator==(const CostSettings&) const = default;
};

// The two pictures that a cost compares, as `view` sees them; for the gradient cost, the gradients' lengths.
// Both are 0 outside its mask.
struct Comparison {
  Camera view;
  FloatImage drr;
  FloatImage radiograph;
};

class ClassicCost;
class Scene;
struct TrackerOptions;

// A trial on a device. Volumes and frames are uploaded when first needed. One thread at a time may use an
// engine; several engines may share a device. Methods throw DeviceError, and FileError for a bad frame.
class Engine {
 public:
  Engine(std::shared_ptr<Device> device, std::shared_ptr<const Trial> trial);
  // Throws Error for options that are out of range.
  Engine(std::shared_ptr<Device> device, std::shared_ptr<const Trial> trial, const TrackerOptions& options);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  const Trial& trial() const;
  const std::shared_ptr<Device>& device() const;

  // Per camera, or empty for the trial's own, which it starts with. All that follows uses the corrected
  // cameras, and for each frame the images that were exposed nearest its time.
  void SetCorrections(const std::vector<CameraCorrection>& corrections);
  const std::vector<CameraCorrection>& corrections() const;
  const std::vector<Camera>& cameras() const;

  // Uploads these bones and compiles the kernels, which would otherwise happen at their first use.
  void WarmUp(std::span<const int> bones, const CostSettings& settings);

  // For each pose, its cost in each camera.
  std::vector<std::vector<double>> Score(int frame, int bone, std::span<const Pose> poses,
                                         const CostSettings& settings);

  // Covers the whole detector.
  Comparison Compare(int frame, int bone, const Pose& pose, int camera, const CostSettings& settings);

  // The classic DRR before filters and without its clamp to 1, for any view.
  FloatImage RenderDrr(int bone, const Pose& pose, const Camera& view, const DrrSettings& settings = {});

  // The value that a DRR with the default settings has at the bone's outline.
  float OutlineLevel(int bone);

  // All the volume samples that this engine has taken.
  uint64_t RaySamples();

  // For the searches in this folder.
  Scene& scene() { return *scene_; }
  ClassicCost& classic() { return *classic_; }

 private:
  std::unique_ptr<Scene> scene_;
  std::unique_ptr<ClassicCost> classic_;
};

}  // namespace bonetrack
