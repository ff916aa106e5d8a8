#include "tracking/engine.h"

#include "tracking/classic/classic_cost.h"
#include "tracking/cost/gradient_picture.h"
#include "tracking/cost/match.h"

namespace bonetrack {

Engine::Engine(std::shared_ptr<Device> device, std::shared_ptr<const Trial> trial)
    : Engine(std::move(device), std::move(trial), {}) {}

Engine::Engine(std::shared_ptr<Device> device, std::shared_ptr<const Trial> trial,
               const TrackerOptions& options)
    : scene_(std::make_unique<Scene>(std::move(device), std::move(trial), options)),
      classic_(std::make_unique<ClassicCost>(*scene_)) {}

Engine::~Engine() = default;

const Trial& Engine::trial() const { return scene_->trial(); }
const std::shared_ptr<Device>& Engine::device() const { return scene_->device(); }

void Engine::SetCorrections(const std::vector<CameraCorrection>& corrections) {
  scene_->rig().Correct(corrections);
}
const std::vector<CameraCorrection>& Engine::corrections() const { return scene_->rig().corrections(); }
const std::vector<Camera>& Engine::cameras() const { return scene_->cameras(); }

void Engine::WarmUp(std::span<const int> bones, const CostSettings& settings) {
  scene_->Prepare(bones);
  for (const int bone : bones) {
    if (settings.kind != CostKind::kGradient) classic_->WarmUp(bone, settings);
  }
  bonetrack::WarmUp(*scene_, bones.front());
}

std::vector<std::vector<double>> Engine::Score(int frame, int bone, std::span<const Pose> poses,
                                               const CostSettings& settings) {
  trial().CheckFrame(frame);
  std::vector<std::vector<double>> costs;
  if (settings.kind == CostKind::kGradient) {
    for (const Match& match : MatchAlone(*scene_, frame, bone, poses)) costs.push_back(match.CameraCosts());
    return costs;
  }
  const std::vector<double> flat = classic_->Score(frame, bone, poses, settings).costs;
  costs.reserve(poses.size());
  for (auto first = flat.begin(); first != flat.end(); first += trial().camera_count()) {
    costs.emplace_back(first, first + trial().camera_count());
  }
  return costs;
}

Comparison Engine::Compare(int frame, int bone, const Pose& pose, int camera, const CostSettings& settings) {
  trial().CheckFrame(frame);
  if (settings.kind == CostKind::kGradient) return CompareGradients(*scene_, frame, {bone, pose}, camera);
  return classic_->Compare(frame, bone, pose, camera, settings);
}

FloatImage Engine::RenderDrr(int bone, const Pose& pose, const Camera& view, const DrrSettings& settings) {
  const RaySettings rays = ClassicRays(trial().bones.at(bone), settings);
  return RenderWhole(classic_->drrs(), scene_->ClassicVolume(bone), {rays.step, rays.gain, rays.cutoff}, view,
                     pose);
}

float Engine::OutlineLevel(int bone) {
  // A ray that grazes a round bone half a voxel deep.
  const BoneShape& shape = scene_->Shape(bone);
  const double chord = std::sqrt(shape.voxel * shape.size) * (trial().bones[bone].implant ? 0.15 : 0.7);
  return static_cast<float>(chord * shape.typical / trial().bones[bone].volume.full_scale /
                            DrrSettings().Divisor());
}

uint64_t Engine::RaySamples() {
  return scene_->batch().drrs().SamplesTaken() + classic_->drrs().SamplesTaken();
}

}  // namespace bonetrack
