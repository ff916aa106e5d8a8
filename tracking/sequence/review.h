#pragma once

#include "tracking/sequence/follower.h"

// The checks that need a bone's whole track.
namespace bonetrack {

// In both of these, a better pose is followed if there is a follower.

// Gives a doubted stretch a second contest in its best frame, and then searches the whole field there.
void ReviewDoubts(Ledger& ledger, Follower* follower, const std::stop_token& stop);

// Holds a contest in a track's worst frame, where it may have slipped onto a look-alike.
void ReviewSlips(Ledger& ledger, Follower* follower, const std::stop_token& stop);

// Drops chance fits, doubts the tracks whose volume or start seems wrong, and judges every pose against its
// trial.
void ConcludeTracks(Ledger& ledger, const std::stop_token& stop);

}  // namespace bonetrack
