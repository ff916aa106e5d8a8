#pragma once

#include "tracking/locate/locate.h"
#include "tracking/sequence/ledger.h"

namespace bonetrack {

// Where a bone that had no start was looked for with most success.
struct Seed {
  int step = 0;
  Located found;
};

inline bool SeedIsAt(const std::optional<Seed>& seed, int step) {
  return seed && seed->step == step && seed->found.status != FitStatus::kLost;
}

// Locates each bone that has no start at all, large ones first, in frames all over the run. One entry per
// task.
std::vector<std::optional<Seed>> FindSeeds(Engine& engine, Ledger& ledger, const std::stop_token& stop);

// The entry of the seed's first candidate, with the others as its rivals.
Ledger::Entry AdmitLocated(Ledger& ledger, int task, const Seed& seed, const std::stop_token& stop);

}  // namespace bonetrack
