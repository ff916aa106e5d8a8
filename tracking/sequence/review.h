#pragma once

#include "tracking/sequence/follower.h"

// The checks that need a bone's whole track.
namespace bonetrack {

// Gives each doubted stretch a second contest in its best frame, and each track one in its worst, where it
// may have slipped onto a look-alike. A rival that wins is followed, if there is a follower.
void ReviewStretches(Ledger& ledger, Follower* follower, const std::stop_token& stop);

// Drops chance fits, doubts the tracks whose volume or start seems wrong, and judges every pose against its
// trial.
void ConcludeTracks(Ledger& ledger, const std::stop_token& stop);

}  // namespace bonetrack
