#include "tracking/sequence/ledger.h"

#include <algorithm>

#include "core/error.h"
#include "tracking/search/contact.h"

namespace bonetrack {

Ledger::Ledger(Engine& engine, const TrackRequest& request, const FitListener& on_fit, TrackSummary& summary)
    : engine_(engine),
      request_(request),
      on_fit_(on_fit),
      summary_(summary),
      frames_(FramesOf(request)),
      unusable_(frames_.size()) {
  for (const BoneTask& task : request.bones) {
    entries_.emplace_back(frames_.size());
    locked_.emplace_back(task.starts.size());
    for (const int frame : task.locked_frames) locked_.back().at(frame) = task.starts[frame].has_value();
  }
  progress_.total = task_count() * step_count();
}

const Ledger::Entry* Ledger::At(int task, int step) const {
  return step >= 0 && step < step_count() && entries_[task][step] ? &*entries_[task][step] : nullptr;
}

const Ledger::Entry* Ledger::Posed(int task, int step) const {
  const Entry* entry = At(task, step);
  return entry != nullptr && entry->fit.lab_from_bone ? entry : nullptr;
}

bool Ledger::Locked(int task, int step) const { return locked_[task][frames_[step]]; }

void Ledger::Record(int task, int step, Entry entry) {
  entry.fit.frame = frames_[step];
  entry.fit.bone = request_.bones[task].bone;
  if (!entry.chain_doubt.empty()) Doubt(entry.fit, entry.chain_doubt);
  progress_.done += entries_[task][step] ? 0 : 1;
  entries_[task][step] = std::move(entry);
  if (on_fit_) on_fit_(entries_[task][step]->fit, progress_);
}

bool Ledger::Load(int step, int direction) {
  if (unusable_[step]) return false;
  constexpr int kMostAhead = 64;
  std::vector<int> coming;
  for (int next = step; next >= 0 && next < step_count() && coming.size() < kMostAhead; next += direction) {
    coming.push_back(frames_[next]);
    if (direction == 0) break;
  }
  Scene& scene = engine_.scene();
  scene.frames().Expect(coming);
  std::string note = "the radiographs are blank";
  try {
    scene.Pyramids(frames_[step]);
    for (int camera = 0; camera < scene.trial().camera_count(); ++camera) {
      if (scene.Shows(camera)) return true;
    }
  } catch (const FileError& error) {
    summary_.unreadable_frames.emplace_back(error.what());
    note = kUnreadableNote;
  }
  unusable_[step] = true;
  for (int task = 0; task < task_count(); ++task) {
    Entry entry = {{.fit = {.note = note}}};
    if (Locked(task, step)) {
      entry.fit.status = FitStatus::kDoubtful;
      entry.fit.lab_from_bone = entry.pose = *request_.bones[task].starts[frames_[step]];
    }
    Record(task, step, entry);
  }
  return false;
}

FrameSettings Ledger::SettingsAt(int step, std::span<const int> except) const {
  FrameSettings settings = {request_.search_widely, request_.contact, request_.seed};
  for (int task = 0; task < task_count(); ++task) {
    const Entry* entry = Posed(task, step);
    if (entry == nullptr || std::ranges::find(except, task) != except.end()) continue;
    (entry->recognised ? settings.neighbours : settings.obstacles).push_back({entry->fit.bone, entry->pose});
  }
  for (const auto& [bone, poses] : request_.obstacles) {
    if (const std::optional<Pose>& pose = poses.at(frames_[step]))
      settings.obstacles.push_back({bone, *pose});
  }
  return settings;
}

Pose Ledger::Extrapolate(int task, int step, int direction) const {
  const Entry& last = *Posed(task, step - direction);
  const Entry* before = Posed(task, step - 2 * direction);
  return before == nullptr
             ? last.pose
             : Interpolate(before->pose, last.pose, 2, engine_.scene().Shape(last.fit.bone).centroid);
}

void Ledger::MeasureGaps(int step) {
  if (!request_.contact) return;
  FrameSettings all = SettingsAt(step, {});
  all.obstacles.insert(all.obstacles.end(), all.neighbours.begin(), all.neighbours.end());
  for (int task = 0; task < task_count(); ++task) {
    if (Posed(task, step) == nullptr) continue;
    Entry entry = *Posed(task, step);
    Fit& fit = entry.fit;
    fit.closest_distance = ClosestGap(engine_.scene(), {fit.bone, entry.pose}, all.obstacles);
    if (fit.closest_distance.value_or(0) < -engine_.scene().Shape(fit.bone).voxel)
      Doubt(fit, "penetrates another bone");
    Record(task, step, entry);
  }
}

std::vector<Fit> Ledger::TakeFits() {
  std::vector<Fit> fits;
  fits.reserve(progress_.done);
  for (auto& steps : entries_) {
    for (std::optional<Entry>& entry : steps) {
      if (entry) fits.push_back(std::move(entry->fit));
    }
  }
  SortFits(fits);
  return fits;
}

}  // namespace bonetrack
