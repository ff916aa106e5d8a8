#pragma once

#include <optional>
#include <vector>

#include "tracking/search/frame_fit.h"
#include "tracking/track.h"

namespace bonetrack {

// A tracking run's results so far. A task is an index into the request's bones, and a step one into its
// frames.
class Ledger {
 public:
  struct Entry : Outcome {
    bool located = false;     // found by a search of the whole field
    std::string chain_doubt;  // about the find that this result was followed from
  };

  Ledger(Engine& engine, const TrackRequest& request, const FitListener& on_fit, TrackSummary& summary);

  const std::vector<int>& frames() const { return frames_; }
  int step_count() const { return static_cast<int>(frames_.size()); }
  int task_count() const { return static_cast<int>(entries_.size()); }

  // Null outside the run, and where nothing is known yet.
  const Entry* At(int task, int step) const;
  // Null also without a pose.
  const Entry* Posed(int task, int step) const;
  bool Locked(int task, int step) const;
  void Record(int task, int step, Entry entry);

  // Starts reading the frames that follow. Where a step's frame is unreadable or blank, records its bones as
  // lost and returns false.
  bool Load(int step, int direction);
  // With the bones that are placed in this step, but for the tasks in `except`.
  FrameSettings SettingsAt(int step, std::span<const int> except) const;

  // The motion of the two steps before, carried on. Needs a pose in the step before.
  Pose Extrapolate(int task, int step, int direction) const;

  // Reports the closest distances of a step's bones, if the request is for contact.
  void MeasureGaps(int step);
  std::vector<Fit> TakeFits();

 private:
  Engine& engine_;
  const TrackRequest& request_;
  const FitListener& on_fit_;
  TrackSummary& summary_;
  std::vector<int> frames_;
  std::vector<std::vector<std::optional<Entry>>> entries_;
  std::vector<std::vector<bool>> locked_;  // per task and frame
  std::vector<bool> unusable_;             // per step
  TrackProgress progress_;
};

}  // namespace bonetrack
