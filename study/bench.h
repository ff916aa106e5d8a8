#pragma once

#include <string>
#include <vector>

#include "core/trial.h"
#include "tracking/engine.h"

namespace bonetrack {

struct BenchRequest {
  std::shared_ptr<const Trial> trial;
  std::vector<PoseSeries> poses;  // per bone: scored where the bone has one, and the starts for tracking
  int bone = 0;
  CameraFilters filters;
  DeviceOptions device;
  double seconds = 1;  // for each throughput
};

struct Measurement {
  std::string name;  // for JSON
  std::string description;
  double value = 0;
  std::string unit;
};

struct BenchResult {
  std::string device;
  std::vector<Measurement> measurements;
};

// docs/performance.md explains the measurements. Throws Error if the bone has no pose.
BenchResult Bench(const BenchRequest& request);

}  // namespace bonetrack
