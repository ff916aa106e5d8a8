#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "core/trial_corrections.h"

namespace bonetrack {

// How far a camera is from its calibration, and from camera 1's times.
struct CorrectionSize {
  double delay_frames = 0;  // with the whole of its CameraDelay
  double turn_degrees = 0;
  double shift = 0;  // of the source, in lab units
  double warp_pixels = 0;
};

// What every front end says about the corrections of some poses. All the sentences are empty for a trial that
// needed none.
struct CorrectionReport {
  struct OfCamera {
    CorrectionSize size;
    CorrectionSize given_size;
    std::vector<DelayJump> jumps;
    std::vector<int> repeated_frames;
  };

  std::vector<OfCamera> cameras;
  std::vector<std::string> given;   // by the trial file or a corrections file
  std::vector<std::string> found;   // beyond that, in the rig
  std::vector<std::string> faults;  // of the recording: dropped and repeated frames

  bool FoundAny() const { return !found.empty() || !faults.empty(); }
  std::vector<std::string> Sentences() const;
};

CorrectionReport DescribeCorrections(const Trial& trial, const Corrections& corrections,
                                     const Corrections& given = {});

// A list with an object for each camera, as docs/tracking.md describes it.
nlohmann::json CorrectionsJson(const CorrectionReport& report);

}  // namespace bonetrack
