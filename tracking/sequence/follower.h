#pragma once

#include "tracking/sequence/admission.h"
#include "tracking/sequence/seeding.h"

namespace bonetrack {

// Follows the bones from frame to frame. All that it knows of them is in the ledger, so that any steps can be
// followed again after the cameras were corrected.
class Follower {
 public:
  // Locates the bones that have no start.
  Follower(Engine& engine, Ledger& ledger, const std::stop_token& stop);

  // The first step in which some bone has a start.
  int FirstStep() const;
  void Forwards(const StepRange& steps);
  // Forgets these steps first. A bone that has no other start there begins where it was.
  void FollowAgain(const StepRange& steps);
  // Into what is missing or poor.
  void Backwards();
  // Nothing unless the request allows it and the bone is clearly found.
  std::optional<Located> SearchField(int task, int step);
  // Replaces a step's fit by the one nearest the first candidate, and follows that both ways while it does
  // better.
  void Reroute(int task, int step, const Located& located);

 private:
  BoneStarts StartsAt(int task, const Place& place) const;
  std::vector<Ledger::Entry> FitStep(std::span<const int> tasks, std::span<const BoneStarts> starts,
                                     const Place& place);
  void Keep(int task, const Place& place, Ledger::Entry entry);
  bool Better(const Ledger::Entry& entry, const Ledger::Entry* old) const;
  void LocateIfLost(int task, int step);
  bool WorthRetrying(int task, const Place& place) const;
  // Fits these bones again from the step behind, and returns how many did better.
  int Retry(std::span<const int> tasks, const Place& place);

  Engine& engine_;
  Ledger& ledger_;
  const TrackRequest& request_;
  const std::stop_token& stop_;
  std::vector<std::optional<Seed>> seeds_;
  std::vector<std::optional<Pose>> lead_ins_;      // from starts in frames outside the run
  std::map<std::pair<int, int>, Pose> forgotten_;  // by task and step
};

}  // namespace bonetrack
