#pragma once

#include "tracking/locate/locate.h"
#include "tracking/sequence/ledger.h"

namespace bonetrack {

// Where a bone that had no start was found.
struct Seed {
  int step = 0;
  Located found;
};

// Locates each bone that has no start at all, large ones first, in up to three frames. One entry per task.
std::vector<std::optional<Seed>> FindSeeds(Engine& engine, const TrackRequest& request, Ledger& ledger,
                                           const std::stop_token& stop);

}  // namespace bonetrack
