#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tracking/quality/judge.h"

namespace bonetrack {

// Where to look for one bone in one frame.
struct Lead {
  int bone = 0;
  std::vector<Pose> starts;  // at least one
  // The coarse rank that the bone had in the frame next to this one. Without it, or if the starts lead to
  // something much worse, the search widens.
  std::optional<double> usual_rank;
  bool sure = false;  // the first start is predicted from an ok fit
};

struct FrameSettings {
  bool search_widely = true;
  bool contact = false;
  uint64_t seed = 0;
  std::vector<Placed> neighbours;  // bones that are already placed in this frame
  std::vector<Placed> obstacles;   // for contact only
};

// The default tracker in one frame, for all the leads together. Throws FileError for an unreadable frame.
std::vector<Outcome> FitFrame(Scene& scene, int frame, std::span<const Lead> leads,
                              const FrameSettings& settings, const std::stop_token& stop);

}  // namespace bonetrack
