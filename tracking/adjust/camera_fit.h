#pragma once

#include "tracking/adjust/camera_errors.h"
#include "tracking/sequence/ledger.h"

namespace bonetrack {

struct CameraFit {
  Eigen::VectorXd
      values;  // as in CameraErrors; 0 for every error that frames which were left out do not confirm
  bool worth_taking = false;  // it fits noticeably better than the present values, or drops an error
  double delay_variance = 0;  // of the least certain delay, if there is any error that a delay could mimic
};

// One Gauss-Newton step of the cameras' errors up to the kind `last`, with the poses of these steps free to
// follow.
CameraFit FitCameras(Ledger& ledger, std::span<const int> steps, const CameraErrors& errors,
                     CameraErrors::Index last);

}  // namespace bonetrack
