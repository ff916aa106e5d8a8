#include "tracking/search/frame_fit.h"

#include <algorithm>

#include "core/random.h"

namespace bonetrack {
namespace {

constexpr size_t kFinalists = 4;

std::span<Hypothesis> OfBone(std::vector<Hypothesis>& sorted, int bone) {
  const auto range = std::ranges::equal_range(sorted, bone, {}, &Hypothesis::bone);
  return {range.begin(), range.end()};
}

// Roll about the long axis is the hardest thing to judge by eye, so it is scattered most.
Pose Scattered(const BoneShape& shape, const Pose& pose, double reach, Random& random) {
  const Vec3 shift = random.Direction() * (std::sqrt(random.Uniform()) * 0.45 * shape.size);
  Vec3 turn = random.Direction() * Radians(random.Uniform(0, 16));
  turn += shape.axes.col(2) * Radians(random.Uniform(-16, 16));
  return pose * MotionAbout(shape.centroid, reach * turn, reach * shift);
}

// Descends from scattered starts, the poorer ones dropping out, until several agree on the best.
void SearchWidely(Scene& scene, int frame, std::vector<const Lead*> leads, uint64_t seed,
                  std::vector<Hypothesis>& found, const std::stop_token& stop) {
  constexpr int kStarts = 96;
  constexpr int kEnoughVotes = 4;
  for (int round = 0; round < 3 && !leads.empty(); ++round) {
    std::vector<Hypothesis> crowd;
    for (const Lead* lead : leads) {
      Random random(seed, (static_cast<uint64_t>(frame) << 16) + (lead->bone << 4) + round);
      const Pose& best = OfBone(found, lead->bone).front().lab_from_bone;
      for (int i = 0; i < kStarts; ++i) {
        const bool near_best = round > 0 && i % 3 == 0;
        const Pose& centre = near_best ? best : lead->starts[i % lead->starts.size()];
        crowd.push_back({{lead->bone, Scattered(scene.Shape(lead->bone), centre,
                                                near_best ? 0.5 : 1 + 0.25 * round, random)}});
      }
    }
    Descend(scene, frame, crowd, {.most_steps = 6, .tolerance = 0.2}, stop);
    KeepBest(scene, crowd, kStarts / 4, Stage::kCoarse, 0.5);
    Descend(scene, frame, crowd, {.most_steps = 12}, stop);
    found.insert(found.end(), crowd.begin(), crowd.end());
    KeepBest(scene, found, kFinalists, Stage::kCoarse, 0.7);
    std::erase_if(leads, [&](const Lead* lead) {
      const Hypothesis& best = OfBone(found, lead->bone).front();
      return best.votes >= kEnoughVotes && Plausible(best.match);
    });
  }
}

// Look-alikes share a bone's outline but not its fine detail, so finalists that are close are ranked again on
// that.
void SettleCloseCalls(Scene& scene, int frame, std::vector<Hypothesis>& found,
                      std::span<const Placed> neighbours, const std::stop_token& stop) {
  constexpr double kClose = 0.1;
  std::vector<Hypothesis> clear;
  std::vector<Hypothesis> close;
  for (const Hypothesis& hypothesis : found) {
    const auto own = OfBone(found, hypothesis.bone);
    const bool contested =
        own.size() > 1 && own[1].match.rank < own[0].match.rank + kClose && Plausible(own[0].match);
    (contested ? close : clear).push_back(hypothesis);
  }
  Descend(scene, frame, close, {.stage = Stage::kFine, .most_steps = 12, .neighbours = neighbours}, stop);
  clear.insert(clear.end(), close.begin(), close.end());
  found = std::move(clear);
  KeepBest(scene, found, kFinalists, Stage::kMiddle, 1);
}

// Whether the bones lie in air, as a museum's do, and not in a limb. It takes a clear gain to say so.
bool LookDry(Scene& scene, int frame, std::span<const Hypothesis> bones) {
  std::vector<Probe> probes;
  for (const Hypothesis& bone : bones) {
    if (scene.trial().bones[bone.bone].implant) continue;
    for (const bool dry : {false, true})
      probes.push_back({bone, scene.Level(bone.bone, Stage::kMiddle), false, true, dry});
  }
  const std::vector<Match> matches = MatchGradients(scene, frame, probes, {}, false);
  std::array<double, 2> ranks = {};
  for (size_t i = 0; i < matches.size(); ++i) ranks[i % 2] += matches[i].rank;
  return ranks[1] < 0.85 * ranks[0];
}

bool NeedsWideSearch(const Lead& lead, std::span<const Hypothesis> found) {
  return !lead.usual_rank || found.size() > 1 || found.front().match.rank > 1.25 * *lead.usual_rank + 0.03;
}

}  // namespace

std::vector<Outcome> FitFrame(Scene& scene, int frame, std::span<const Lead> leads,
                              const FrameSettings& settings, const std::stop_token& stop) {
  std::vector<Hypothesis> found;
  for (const Lead& lead : leads) {
    for (const Pose& start : lead.starts) found.push_back({{lead.bone, start}});
  }
  Descend(scene, frame, found, {.most_steps = 15, .tolerance = 0.15}, stop);
  std::vector<Pose> first_ends;
  for (const Lead& lead : leads)
    first_ends.push_back(std::ranges::find(found, lead.bone, &Hypothesis::bone)->lab_from_bone);
  KeepBest(scene, found, kFinalists, Stage::kCoarse, 0.7);
  std::vector<const Lead*> unsure;
  for (const Lead& lead : leads) {
    if (settings.search_widely && NeedsWideSearch(lead, OfBone(found, lead.bone))) unsure.push_back(&lead);
  }
  SearchWidely(scene, frame, unsure, settings.seed, found, stop);
  std::vector<double> coarse_ranks;
  for (const Lead& lead : leads) coarse_ranks.push_back(OfBone(found, lead.bone).front().match.rank);

  // Each bone's best so far casts its shadow on the others.
  const auto with_best = [&] {
    std::vector<Placed> placed = settings.neighbours;
    for (const Lead& lead : leads) {
      if (const Hypothesis& best = OfBone(found, lead.bone).front(); Plausible(best.match))
        placed.push_back(best);
    }
    return placed;
  };
  const std::vector<Placed> coarse_best = with_best();
  // In clutter, coarse pixels can lead away from a good start.
  for (const Lead& lead : leads) {
    const BoneShape& shape = scene.Shape(lead.bone);
    const bool widened = std::ranges::count(unsure, &lead) > 0;
    const Pose best = std::ranges::find(found, lead.bone, &Hypothesis::bone)->lab_from_bone;
    for (const Pose& start : lead.starts) {
      if (widened || shape.Distance(start, best) > shape.size / 20) found.push_back({{lead.bone, start}});
    }
  }
  Descend(scene, frame, found,
          {.stage = Stage::kMiddle, .most_steps = 15, .tolerance = 0.15, .neighbours = coarse_best}, stop);
  KeepBest(scene, found, kFinalists, Stage::kMiddle, 1);
  std::vector<bool> plausible;
  for (const Lead& lead : leads) plausible.push_back(Plausible(OfBone(found, lead.bone).front().match));
  SettleCloseCalls(scene, frame, found, with_best(), stop);

  std::vector<Evidence> evidence;
  std::vector<Hypothesis> fine;
  for (const Lead& lead : leads) {
    const auto own = OfBone(found, lead.bone);
    const auto rival = std::ranges::find_if(own, [&](const Hypothesis& other) {
      return other.settled && scene.Shape(lead.bone).Distance(other.lab_from_bone, own[0].lab_from_bone) >
                                  scene.Shape(lead.bone).size / 20;
    });
    evidence.push_back({.fitted = own[0]});
    if (rival != own.end()) evidence.back().rival_lead = rival->match.rank - own[0].match.rank;
    evidence.back().outshone = Outshone(own);
    if (plausible[evidence.size() - 1]) fine.push_back(own[0]);
  }
  Descend(scene, frame, fine,
          {.stage = Stage::kFine,
           .most_steps = 30,
           .tolerance = 0.02,
           .by_likelihood = true,
           .together = true,
           .dry = LookDry(scene, frame, fine),
           .contact = settings.contact,
           .neighbours = settings.neighbours,
           .obstacles = settings.obstacles},
          stop);

  std::vector<Placed> neighbours = settings.neighbours;
  neighbours.insert(neighbours.end(), fine.begin(), fine.end());
  std::vector<Probe> probes;
  for (Evidence& each : evidence) {
    if (const auto better = std::ranges::find(fine, each.fitted.bone, &Hypothesis::bone);
        better != fine.end())
      each.fitted = *better;
    for (const bool alone : {true, false})
      probes.push_back({each.fitted, scene.Level(each.fitted.bone, Stage::kMiddle), false, alone});
  }
  const std::vector<Match> matches = MatchGradients(scene, frame, probes, neighbours, true);
  std::vector<Outcome> outcomes;
  for (size_t i = 0; i < leads.size(); ++i) {
    evidence[i].alone = matches[2 * i];
    evidence[i].among = matches[2 * i + 1];
    const BoneShape& shape = scene.Shape(leads[i].bone);
    evidence[i].continued =
        leads[i].sure &&
        shape.Distance(leads[i].starts.front(), evidence[i].fitted.lab_from_bone) < shape.size / 10;
    Outcome& outcome = outcomes.emplace_back(Judge(scene, frame, evidence[i]));
    outcome.coarse_rank = coarse_ranks[i];
    outcome.followed = shape.Distance(first_ends[i], outcome.pose) < shape.size / 10;
  }
  return outcomes;
}

}  // namespace bonetrack
