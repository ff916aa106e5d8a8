#include "workspace/exposure.h"

namespace bonetrack {

PoseOfFrame PosesOf(const PoseSeries& series) {
  return [&series](int frame) {
    return frame >= 0 && frame < std::ssize(series) ? series[frame] : std::nullopt;
  };
}

Pose PoseAtExposure(const Trial& trial, const CameraCorrection& camera, int bone, int frame,
                    const PoseOfFrame& poses) {
  const std::optional<int> image = camera.ImageAt(frame, trial.frame_count);
  const double later = image ? camera.TimeOf(*image) - frame : 0;
  const Volume& volume = trial.bones.at(bone).volume;
  const Vec3 middle = volume.BoneFromIndex() * (Vec3(volume.columns, volume.rows, volume.pages) / 2);
  const int towards = later > 0 ? 1 : -1;
  for (const int step : {towards, -towards}) {
    const std::optional<Pose> neighbour = later != 0 ? poses(frame + step) : std::nullopt;
    if (neighbour) return Interpolate(poses(frame).value(), *neighbour, later * step, middle);
  }
  return poses(frame).value();
}

std::map<int, Pose> PosesAtExposure(const Trial& trial, const CameraCorrection& camera, int frame,
                                    std::span<const PoseSeries> bones) {
  std::map<int, Pose> placed = PosesInFrame(bones, frame);
  for (auto& [bone, pose] : placed) pose = PoseAtExposure(trial, camera, bone, frame, PosesOf(bones[bone]));
  return placed;
}

std::vector<double> ScoreAtExposures(Engine& engine, int frame, int bone, const PoseOfFrame& poses,
                                     const CostSettings& cost) {
  std::vector<double> costs;
  std::vector<double> all_cameras;
  std::optional<Pose> scored;  // cameras that expose together share one
  for (const CameraCorrection& camera : engine.corrections()) {
    const Pose pose = PoseAtExposure(engine.trial(), camera, bone, frame, poses);
    if (!scored || scored->matrix() != pose.matrix())
      all_cameras = engine.Score(frame, bone, {&pose, 1}, cost).front();
    scored = pose;
    costs.push_back(all_cameras[costs.size()]);
  }
  return costs;
}

}  // namespace bonetrack
