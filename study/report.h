#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/fit.h"
#include "core/trial.h"
#include "io/results/run_record_file.h"
#include "workspace/overlay.h"

namespace bonetrack {

struct ReportContent {
  std::vector<PoseSeries> poses;  // per bone of the trial; empty for one that was not tracked
  std::vector<Fit> fits;          // may be empty
  std::optional<RunRecord> run;
  Corrections corrections;  // those of the poses
  // Joint angles are shown for the other bones against this one; by default, the first that was tracked.
  std::optional<int> reference_bone;
  int worst_frame_count = 4;
  std::string length_unit = "mm";
  OverlayDrawer draw_overlay;  // may be empty
};

// One HTML page that needs no other file, no network and no scripts.
std::string ReportHtml(const Trial& trial, const ReportContent& content);

}  // namespace bonetrack
