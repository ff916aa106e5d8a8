#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/classic_batch.h"
#include "tracking/engine.h"
#include "tracking/model/scene.h"

namespace bonetrack {

RaySettings ClassicRays(const Bone& bone, const DrrSettings& settings);

// NCC and SAD between filtered DRRs and filtered radiographs.
class ClassicCost {
 public:
  explicit ClassicCost(Scene& scene);

  struct Scores {
    std::vector<double> costs;  // per pose, then camera: the values to report
    // Per pose, for searches: SAD is per pixel, and the part of the bone that left the view counts as
    // unmatched.
    std::vector<double> objectives;
  };

  Scores Score(int frame, int bone, std::span<const Pose> poses, const CostSettings& settings);
  Comparison Compare(int frame, int bone, const Pose& pose, int camera, const CostSettings& settings);

  // Uploads the bone and runs every kernel that these settings need.
  void WarmUp(int bone, const CostSettings& settings);

  DrrBatch& drrs() { return batch_.drrs(); }

 private:
  const CameraFilters& FiltersOf(const CostSettings& settings, int camera) const;
  static constexpr int kNoFrame = -1;

  void Prepare(int frame, const CostSettings& settings);
  void FindBrightest();
  void ScoreCameras(int bone, std::span<const Pose> poses, std::span<const int> cameras,
                    const CostSettings& settings, Scores& scores);

  Scene& scene_;
  std::vector<Camera> grids_;
  ClassicBatch batch_;
  CameraFilters no_filters_;
  DeviceRadiograph upload_;
  std::vector<DeviceRadiograph> brightest_;  // per camera, over all frames
  std::optional<std::tuple<int, CostSettings, std::vector<CameraCorrection>>> prepared_;
};

}  // namespace bonetrack
