#include "tracking/quality/given_pose.h"

#include "tracking/classic/classic_search.h"

namespace bonetrack {

Outcome JudgeGivenPose(Engine& engine, const CostSettings& cost, int frame, const Placed& given,
                       FrameSettings settings, const std::stop_token& stop) {
  settings.search_widely = false;
  const Lead lead = {given.bone, {given.lab_from_bone}};
  Outcome outcome = FitFrame(engine.scene(), frame, {&lead, 1}, settings, stop).front();
  Fit& fit = outcome.fit;
  if (Disagree(engine.scene(), given.bone, outcome.pose, given.lab_from_bone))
    Doubt(fit, "the default tracker finds a better fit nearby");
  outcome.pose = given.lab_from_bone;
  outcome.followed = true;
  fit.camera_costs = engine.Score(frame, given.bone, {&given.lab_from_bone, 1}, cost).front();
  if (fit.status == FitStatus::kLost) fit.status = FitStatus::kDoubtful;
  if (fit.status != FitStatus::kOutOfView) fit.lab_from_bone = given.lab_from_bone;
  return outcome;
}

Outcome SearchAndJudge(Engine& engine, const TrackRequest& request, const BoneTask& task, int frame,
                       const Pose& start, const FrameSettings& settings, const std::stop_token& stop) {
  std::vector<Placed> obstacles;
  if (request.contact) {
    obstacles = settings.obstacles;
    obstacles.insert(obstacles.end(), settings.neighbours.begin(), settings.neighbours.end());
  }
  const Vec3 pivot = task.pivot.value_or(engine.scene().Shape(task.bone).box.center());
  const Pose found = SearchClassically(engine, request, frame, {task.bone, start}, pivot, obstacles, stop);
  return JudgeGivenPose(engine, request.cost, frame, {task.bone, found}, settings, stop);
}

}  // namespace bonetrack
