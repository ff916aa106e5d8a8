#include "tracking/sequence/seeding.h"

#include <algorithm>
#include <numeric>

namespace bonetrack {
namespace {

bool HasStart(const BoneTask& task) {
  return std::ranges::any_of(task.starts, [](const std::optional<Pose>& start) { return start.has_value(); });
}

// Far apart, so that the bone is unlikely to be hidden in all, and showing something in the most cameras.
std::vector<int> StepsToSearch(Engine& engine, Ledger& ledger) {
  std::vector<std::pair<int, int>> usable;  // the number of blank cameras, and the step
  for (const int eighths : {0, 4, 8, 2, 6, 1, 3, 5, 7}) {
    int step = (ledger.step_count() - 1) * eighths / 8;
    while (step < ledger.step_count() && !ledger.Load(step, 0)) ++step;
    if (step == ledger.step_count() || std::ranges::count(usable, step, &std::pair<int, int>::second) > 0)
      continue;
    int blank = 0;
    for (int camera = 0; camera < engine.trial().camera_count(); ++camera)
      blank += engine.scene().Shows(camera) ? 0 : 1;
    usable.emplace_back(blank, step);
    if (std::ranges::count(usable, 0, &std::pair<int, int>::first) == 3) break;
  }
  std::ranges::stable_sort(usable, {}, &std::pair<int, int>::first);
  std::vector<int> steps;
  for (size_t i = 0; i < usable.size() && i < 3; ++i) steps.push_back(usable[i].second);
  return steps;
}

}  // namespace

std::vector<std::optional<Seed>> FindSeeds(Engine& engine, const TrackRequest& request, Ledger& ledger,
                                           const std::stop_token& stop) {
  std::vector<std::optional<Seed>> seeds(request.bones.size());
  if (!request.locate || std::ranges::all_of(request.bones, HasStart)) return seeds;
  std::vector<int> order(request.bones.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](int task) { return engine.scene().Shape(request.bones[task].bone).size; });
  for (const int step : StepsToSearch(engine, ledger)) {
    const int frame = ledger.frames()[step];
    std::map<int, Pose> placed;
    for (const BoneTask& task : request.bones) {
      if (task.starts[frame]) placed[task.bone] = *task.starts[frame];
    }
    for (const int task : order) {
      std::optional<Seed>& seed = seeds[task];
      if (HasStart(request.bones[task]) || (seed && seed->found.status == FitStatus::kOk)) continue;
      const int bone = request.bones[task].bone;
      Located found = Locate(engine, {.bone = bone, .frame = frame, .other_bones = placed}, stop);
      if (stop.stop_requested()) return seeds;
      if (found.status == FitStatus::kOk) placed[bone] = found.candidates.front().lab_from_bone;
      if (!seed || found.status < seed->found.status) seed = {step, std::move(found)};
    }
  }
  return seeds;
}

}  // namespace bonetrack
