#pragma once

#include "tracking/sequence/ledger.h"

namespace bonetrack {

// Both fill the ledger, and return early, with only finished results in it, when stopped.

// The default tracker: forwards, then backwards into what is missing or poor.
void FollowAutomatically(Engine& engine, Ledger& ledger, const std::stop_token& stop);

// The swarm or the simplex in each frame, from the request's kind of guess.
void FollowClassically(Engine& engine, Ledger& ledger, const std::stop_token& stop);

}  // namespace bonetrack
