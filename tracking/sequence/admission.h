#pragma once

#include "tracking/sequence/ledger.h"

namespace bonetrack {

// Where a pass stands: the step that it fits, and the way it goes.
struct Place {
  int step = 0;
  int direction = 1;
  int Behind(int steps = 1) const { return step - steps * direction; }
};

// The motion of the two steps behind, carried on. Nothing where the bone is not held in the step behind.
std::optional<Sighted> Predict(const Ledger& ledger, int task, const Place& place);

// The nearest step behind in which the bone was recognised.
std::optional<int> LastRecognised(const Ledger& ledger, int task, const Place& place);

struct Admission {
  Place place;
  bool may_move = true;  // to a rival that fits better
  bool located = false;  // the fits began with a search of the whole field
};

// Decides whether each of a step's fits is its bone. One that goes on from the step behind joins its stretch.
// Any other is set against its rivals, and begins a stretch or is lost. The entries are not yet recorded.
std::vector<Ledger::Entry> Admit(Ledger& ledger, std::span<const int> tasks, std::vector<FrameFit> fits,
                                 const Admission& admission, const std::stop_token& stop);

// The entry of a pose that the default tracker did not choose: it is ok if the nearest fit is, and is close.
Ledger::Entry AdmitGivenPose(Engine& engine, Ledger& ledger, int task, const Pose& pose, const Place& place,
                             const std::stop_token& stop);

// The request's classic search from `start`, admitted in that way.
Ledger::Entry AdmitClassicSearch(Engine& engine, Ledger& ledger, int task, const Pose& start,
                                 const Place& place, const std::stop_token& stop);

}  // namespace bonetrack
