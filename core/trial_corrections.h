#pragma once

#include <vector>

#include "core/trial.h"

namespace bonetrack {

// Per camera, or empty for the trial's own.
using Corrections = std::vector<CameraCorrection>;

// Always one for each camera.
Corrections InEffect(const Trial& trial, const Corrections& corrections);
std::vector<Camera> CorrectedCameras(const Trial& trial, const Corrections& corrections);

// The whole frames of a camera's CameraDelay. Its video holds those, and its correction only the rest.
int LateStart(const Trial& trial, int camera);
// The frames by which a camera's first file was exposed after camera 1's, both parts together.
double TotalDelay(const Trial& trial, const Corrections& corrections, int camera);

// Without the dropped and repeated frames, which belong to one recording.
Corrections OfTheRig(Corrections corrections);

}  // namespace bonetrack
