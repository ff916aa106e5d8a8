#pragma once

#include "tracking/search/frame_fit.h"
#include "tracking/track.h"

namespace bonetrack {

// The status of a pose that the default tracker did not choose: it is ok if the nearest fit is, and is close.
// The pose is kept unless it is out of view.
Outcome JudgeGivenPose(Engine& engine, const CostSettings& cost, int frame, const Placed& given,
                       FrameSettings settings, const std::stop_token& stop);

// The request's classic search from `start`, judged in that way.
Outcome SearchAndJudge(Engine& engine, const TrackRequest& request, const BoneTask& task, int frame,
                       const Pose& start, const FrameSettings& settings, const std::stop_token& stop);

}  // namespace bonetrack
