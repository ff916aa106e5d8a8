#include "tracking/model/scene.h"

#include <algorithm>

#include "core/parallel.h"

namespace bonetrack {

Scene::Scene(std::shared_ptr<Device> device, std::shared_ptr<const Trial> trial)
    : device_(std::move(device)),
      trial_(std::move(trial)),
      layout_(*trial_),
      frames_(*trial_, layout_),
      batch_(device_),
      bones_(trial_->bones.size()),
      shows_(trial_->cameras.size()) {}

void Scene::Prepare(std::span<const int> bones) {
  ParallelFor(trial_->bone_count(), [&](int bone) { Shape(bone); });
  ParallelFor(static_cast<int>(bones.size()), [&](int i) {
    for (const Stage stage : {Stage::kCoarse, Stage::kMiddle, Stage::kFine})
      AtLevel(bones[i], Level(bones[i], stage));
    AtLevel(bones[i], Level(bones[i], Stage::kMiddle), true);
  });
}

const BoneShape& Scene::Shape(int bone) {
  std::optional<BoneShape>& shape = bones_.at(bone).shape;
  return shape ? *shape : shape.emplace(trial_->bones[bone]);
}

const DistanceField& Scene::Field(int bone) {
  std::optional<DistanceField>& field = bones_.at(bone).field;
  return field ? *field : field.emplace(trial_->bones[bone]);
}

Overlap Scene::OverlapOf(int a, const Pose& lab_from_a, int b, const Pose& lab_from_b) {
  return MeasureOverlap(trial_->bones[a], Shape(a), lab_from_a, trial_->bones[b], Shape(b), lab_from_b);
}

Pose Scene::InFrontOfCamera(int bone) {
  const Camera& camera = trial_->cameras.front();
  const double depth =
      std::max(camera.Depth(CommonCentre(trial_->cameras)), 2 * Shape(bone).box.diagonal().norm());
  const Vec3 place = camera.Source() + depth * camera.RayDirection(Vec2(camera.width, camera.height) / 2);
  return Pose(Eigen::Translation3d(place - Shape(bone).centroid));
}

int Scene::Level(int bone, Stage stage) {
  const BoneShape& shape = Shape(bone);
  const int coarse = layout_.NearestLevel(shape.size / 20);
  if (stage == Stage::kCoarse) return coarse;
  const int middle = std::clamp(layout_.NearestLevel(1.3 * shape.voxel), coarse - 2, coarse);
  return stage == Stage::kMiddle ? middle
                                 : std::clamp(layout_.NearestLevel(0.6 * shape.voxel), middle - 1, middle);
}

const LevelVolume& Scene::AtLevel(int bone, int level, bool dry) {
  auto& levels = bones_.at(bone).levels;
  const std::pair key(level, dry && !trial_->bones[bone].implant);
  if (const auto found = levels.find(key); found != levels.end()) return found->second;
  const BoneShape& shape = Shape(bone);
  const Volume& volume = trial_->bones[bone].volume;
  DeviceVolume on_device(*device_,
                         Coarsened(MakeDensity(volume, dry ? 0 : shape.tissue), layout_.Pixel(level)));
  // The gain brings line integrals to some tens, in any unit. Bones of one sample type share it, so that
  // theirs add.
  const auto like = std::ranges::find_if(
      trial_->bones, [&](const Bone& other) { return AddUp(other, trial_->bones[bone]); });
  const double typical =
      like == trial_->bones.end() ? 1 : Shape(static_cast<int>(like - trial_->bones.begin())).typical;
  RaySettings rays = {.step = on_device.voxel(), .gain = volume.full_scale / typical / layout_.finest_pixel};
  if (trial_->bones[bone].implant) {
    rays.gain = 1;
    rays.cutoff = 0.35;  // or rays that graze the interpolated fringe would saturate, and widen the outline
    rays.saturation = 1 / (0.025 * shape.box.sizes().maxCoeff());
  }
  return levels.emplace(key, LevelVolume{std::move(on_device), rays}).first->second;
}

const DeviceVolume& Scene::ClassicVolume(int bone) {
  std::optional<DeviceVolume>& volume = bones_.at(bone).classic;
  return volume ? *volume : volume.emplace(*device_, MakeDensity(trial_->bones[bone].volume));
}

const Memory& Scene::Pyramids(int frame) {
  if (frame == loaded_frame_) return pyramids_;
  loaded_frame_ = -1;
  device_->Reserve(pyramids_, sizeof(uint16_t) * layout_.words);
  for (int camera = 0; camera < trial_->camera_count(); ++camera) {
    const auto image = frames_.Get(frame, camera);
    shows_[camera] = !image->pyramid.blank;
    device_->Write(pyramids_, std::as_bytes(std::span(image->pyramid.words)),
                   sizeof(uint16_t) * layout_.images[camera][0].offset);
  }
  loaded_frame_ = frame;
  return pyramids_;
}

}  // namespace bonetrack
