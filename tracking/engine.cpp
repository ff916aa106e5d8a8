#include "tracking/engine.h"

#include "tracking/classic/classic_cost.h"
#include "tracking/cost/gradient_cost.h"
#include "tracking/cost/gradient_picture.h"

namespace bonetrack {

Engine::Engine(std::shared_ptr<Device> device, std::shared_ptr<const Trial> trial)
    : scene_(std::make_unique<Scene>(std::move(device), std::move(trial))),
      classic_(std::make_unique<ClassicCost>(*scene_)) {}

Engine::~Engine() = default;

const Trial& Engine::trial() const { return scene_->trial(); }
const std::shared_ptr<Device>& Engine::device() const { return scene_->device(); }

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
    std::vector<Probe> probes;
    for (const Pose& pose : poses) probes.push_back({{bone, pose}, scene_->Level(bone, Stage::kMiddle)});
    for (const Match& match : MatchGradients(*scene_, frame, probes, {}, false)) {
      costs.emplace_back();
      for (int camera = 0; camera < trial().camera_count(); ++camera) {
        const CameraMatch& view = match.cameras[camera];
        costs.back().push_back(view.seen > 0 ? view.Whole() : kUnseenCost);
      }
    }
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
