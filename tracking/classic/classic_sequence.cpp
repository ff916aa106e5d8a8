#include <algorithm>

#include "core/keyed_track.h"
#include "tracking/quality/notes.h"
#include "tracking/sequence/review.h"
#include "tracking/sequence/sequence.h"

namespace bonetrack {
namespace {

// `curve` runs through the starts and the results so far.
Pose ClassicGuess(const TrackRequest& request, const Ledger& ledger, const KeyedTrack& curve, int task,
                  int step, int direction) {
  const int frame = ledger.frames()[step];
  const int stride = direction * (request.reverse ? -request.frame_step : request.frame_step);
  const Ledger::Entry* last = ledger.At(task, step - direction);
  // In a run's first frame, the frames before it count if they have poses.
  const bool has_last = (last != nullptr && last->fit.lab_from_bone) || curve.Find(frame - stride) != nullptr;
  if (!has_last || request.guess == Guess::kSpline ||
      (request.guess == Guess::kCurrent && curve.Find(frame) != nullptr))
    return curve.At(frame);
  if (request.guess != Guess::kLinear || curve.Find(frame - 2 * stride) == nullptr)
    return curve.At(frame - stride);
  return Interpolate(curve.At(frame - 2 * stride), curve.At(frame - stride), 2,
                     request.bones[task].pivot.value_or(Vec3::Zero()));
}

}  // namespace

void FollowClassically(Engine& engine, Ledger& ledger, const std::stop_token& stop) {
  const TrackRequest& request = ledger.request();
  const std::vector<std::optional<Seed>> seeds = FindSeeds(engine, ledger, stop);
  ledger.Announce(Activity::kTracking);
  std::vector<KeyedTrack> curves;
  std::vector<int> first_steps;  // earlier ones are reached backwards
  for (int task = 0; task < ledger.task_count(); ++task) {
    KeyedTrack& curve = curves.emplace_back(request.bones[task].starts);
    if (seeds[task] && seeds[task]->found.status != FitStatus::kLost) {
      curve.Set(ledger.frames()[seeds[task]->step], seeds[task]->found.candidates.front().lab_from_bone);
    }
    const auto keyed =
        std::ranges::find_if(ledger.frames(), [&](int frame) { return curve.Find(frame) != nullptr; });
    const bool led_in =
        !curve.empty() && (request.reverse ? curve.keys().rbegin()->first > ledger.frames().front()
                                           : curve.keys().begin()->first < ledger.frames().front());
    first_steps.push_back(
        led_in || keyed == ledger.frames().end() ? 0 : static_cast<int>(keyed - ledger.frames().begin()));
  }

  const auto track_step = [&](int step, int direction) {
    for (int task = 0; task < ledger.task_count() && !stop.stop_requested(); ++task) {
      if ((step >= first_steps[task]) != (direction > 0) || !ledger.Load(step, direction)) continue;
      const BoneTask& bone = request.bones[task];
      const int frame = ledger.frames()[step];
      const Place place = {step, direction};
      const std::string doubt = seeds[task] ? seeds[task]->found.note : "";
      Ledger::Entry entry = {.fit = {.note = seeds[task] ? doubt : notes::kNoStart}};
      if (ledger.Locked(task, step)) {
        entry = AdmitGivenPose(engine, ledger, task, *bone.starts[frame], place, stop);
      } else if (!curves[task].empty()) {
        const Pose guess = ClassicGuess(request, ledger, curves[task], task, step, direction);
        entry = AdmitClassicSearch(engine, ledger, task, guess, place, stop);
      }
      if (stop.stop_requested()) return;
      entry.context.doubt = doubt;
      ledger.Record(task, step, std::move(entry));
      if (const std::optional<Pose>& pose = ledger.At(task, step)->fit.lab_from_bone)
        curves[task].Set(frame, *pose);
    }
    ledger.MeasureGaps(step);
  };
  for (int step = 0; step < ledger.step_count() && !stop.stop_requested(); ++step) track_step(step, 1);
  for (int step = std::ranges::max(first_steps) - 1; step >= 0 && !stop.stop_requested(); --step)
    track_step(step, -1);
  if (stop.stop_requested()) return;
  ReviewDoubts(ledger, nullptr, stop);
  ReviewSlips(ledger, nullptr, stop);
  ConcludeTracks(ledger, stop);
}

}  // namespace bonetrack
