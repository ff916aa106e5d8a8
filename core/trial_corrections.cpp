#include "core/trial_corrections.h"

namespace bonetrack {

Corrections InEffect(const Trial& trial, const Corrections& corrections) {
  Corrections all = corrections.empty() ? trial.corrections : corrections;
  all.resize(trial.cameras.size());
  return all;
}

std::vector<Camera> CorrectedCameras(const Trial& trial, const Corrections& corrections) {
  const Corrections all = InEffect(trial, corrections);
  std::vector<Camera> cameras = trial.cameras;
  for (size_t camera = 0; camera < cameras.size(); ++camera)
    cameras[camera] = all[camera].Applied(cameras[camera]);
  return cameras;
}

int LateStart(const Trial& trial, int camera) {
  int frame = 0;
  while (frame < trial.frame_count && !trial.videos.at(camera)->Covers(frame)) ++frame;
  return frame;
}

double TotalDelay(const Trial& trial, const Corrections& corrections, int camera) {
  const Corrections all = InEffect(trial, corrections);
  return (all.at(camera).delay_frames - all.front().delay_frames) +
         (LateStart(trial, camera) - LateStart(trial, 0));
}

Corrections OfTheRig(Corrections corrections) {
  for (CameraCorrection& correction : corrections) {
    correction.jumps.clear();
    correction.repeated_images.clear();
  }
  return corrections;
}

}  // namespace bonetrack
