#include <algorithm>

#include "core/keyed_track.h"
#include "tracking/quality/given_pose.h"
#include "tracking/quality/mirror.h"
#include "tracking/sequence/seeding.h"
#include "tracking/sequence/sequence.h"

namespace bonetrack {
namespace {

using Entry = Ledger::Entry;

bool Better(const Outcome& a, const Outcome& b) {
  if (a.fit.lab_from_bone.has_value() != b.fit.lab_from_bone.has_value())
    return a.fit.lab_from_bone.has_value();
  return a.rank < b.rank - 0.005 || (a.fit.status < b.fit.status && a.rank < b.rank + 0.005);
}

class Follower {
 public:
  Follower(Engine& engine, const TrackRequest& request, Ledger& ledger, const std::stop_token& stop)
      : engine_(engine),
        request_(request),
        ledger_(ledger),
        stop_(stop),
        seeds_(FindSeeds(engine, request, ledger, stop)),
        chains_(request.bones.size()) {}

  void Run() {
    for (int task = 0; task < ledger_.task_count(); ++task) StartFromOutside(task);
    for (int step = 0; step < ledger_.step_count() && !stop_.stop_requested(); ++step) Forwards(step);
    for (Chain& chain : chains_) chain = {};
    for (int step = ledger_.step_count() - 1; step >= 0 && !stop_.stop_requested(); --step) Backwards(step);
    for (int task = 0; task < ledger_.task_count() && !stop_.stop_requested(); ++task) Conclude(task);
  }

 private:
  // One bone's way through a pass.
  struct Chain {
    std::optional<Pose> last_known;
    std::string doubt;
    int misses = 0;  // frames in a row in which it was not recognised
  };

  // A bone whose starts all lie in other frames begins from the curve through them.
  void StartFromOutside(int task) {
    const PoseSeries& starts = request_.bones[task].starts;
    const KeyedTrack curve(starts);
    const int first = ledger_.frames().front();
    const int before = first - (request_.reverse ? -1 : 1);
    const bool inside =
        std::ranges::any_of(ledger_.frames(), [&](int frame) { return starts[frame].has_value(); });
    if (curve.Find(before) != nullptr || (!curve.empty() && !inside))
      chains_[task].last_known = curve.At(first);
  }

  // One lucky frame does not vouch for the next.
  bool ClearRun(int task, int step, int direction) const {
    const Entry* before = ledger_.Posed(task, step - 2 * direction);
    return before != nullptr ? before->recognised
                             : ledger_.At(task, step - direction)->likeness == Likeness::kClear;
  }

  Lead LeadAt(int task, int step, int direction) {
    Lead lead = {.bone = request_.bones[task].bone};
    const std::optional<Pose>& given = request_.bones[task].starts[ledger_.frames()[step]];
    const Entry* last = ledger_.Posed(task, step - direction);
    if (last != nullptr)
      lead.starts.push_back(last->followed ? ledger_.Extrapolate(task, step, direction) : last->pose);
    if (last != nullptr && last->recognised) {
      lead.sure = last->fit.status == FitStatus::kOk && ClearRun(task, step, direction);
      if (!last->rivalled) lead.usual_rank = last->coarse_rank;
    } else if (chains_[task].last_known) {
      lead.starts.push_back(*chains_[task].last_known);
    }
    if (given && !request_.search_widely) lead.starts.clear();
    if (given) lead.starts.push_back(*given);
    if (const std::optional<Seed>& seed = seeds_[task];
        direction > 0 && seed && seed->step == step && seed->found.status != FitStatus::kLost) {
      lead = {lead.bone, {seed->found.candidates.front().lab_from_bone}, 1.0};
      chains_[task].doubt = seed->found.note;
    }
    return lead;
  }

  std::vector<Outcome> Fitted(int step, std::span<const int> tasks, std::span<const Lead> leads) {
    return FitFrame(engine_.scene(), ledger_.frames()[step], leads, ledger_.SettingsAt(step, tasks), stop_);
  }

  void Keep(int task, int step, Outcome outcome, int direction, bool located = false) {
    const Entry* last = ledger_.At(task, step - direction);
    if (outcome.fit.status == FitStatus::kLost && last != nullptr &&
        (last->fit.status == FitStatus::kOutOfView || Leaving(task, step, direction))) {
      outcome.fit.status = FitStatus::kOutOfView;
      outcome.fit.note = "the bone left the view";
    }
    if (request_.cost.kind != CostKind::kGradient && outcome.fit.lab_from_bone) {
      outcome = SearchAndJudge(engine_, request_, request_.bones[task], ledger_.frames()[step], outcome.pose,
                               ledger_.SettingsAt(step, {&task, 1}), stop_);
    }
    if (!stop_.stop_requested())
      ledger_.Record(task, step, {std::move(outcome), located, chains_[task].doubt});
  }

  bool Leaving(int task, int step, int direction) const {
    if (ledger_.Posed(task, step - direction) == nullptr) return false;
    const Vec3 centre = ledger_.Extrapolate(task, step, direction) *
                        engine_.scene().Shape(request_.bones[task].bone).centroid;
    return std::ranges::none_of(engine_.trial().cameras,
                                [&](const Camera& camera) { return camera.Sees(centre); });
  }

  void Advance(int task, int step) {
    const Entry* entry = ledger_.At(task, step);
    Chain& chain = chains_[task];
    if (entry != nullptr && entry->recognised)
      chain = {entry->pose, entry->chain_doubt};
    else if (entry != nullptr)
      ++chain.misses;
    if (entry != nullptr && !chain.last_known && !entry->fit.camera_costs.empty()) {
      chain.last_known = request_.bones[task].starts[ledger_.frames()[step]];
    }
  }

  // The whole field is searched ever more rarely while the bone stays away; the backward pass fills the gap.
  void LocateIfLost(int task, int step) {
    constexpr int kLongestWait = 32;
    const Entry* entry = ledger_.At(task, step);
    if (entry == nullptr || entry->recognised || ledger_.Locked(task, step) || !request_.locate) return;
    const int misses = chains_[task].misses;
    const bool due = misses == 0 || misses == 3 || misses == 10 || misses % kLongestWait == 0 ||
                     step + 1 == ledger_.step_count();
    if (!due) return;
    LocateRequest search = {.bone = entry->fit.bone, .frame = entry->fit.frame};
    for (const Placed& other : ledger_.SettingsAt(step, {&task, 1}).neighbours)
      search.other_bones[other.bone] = other.lab_from_bone;
    const Located found = Locate(engine_, search, stop_);
    if (found.status != FitStatus::kOk) return;
    const Lead lead = {search.bone, {found.candidates.front().lab_from_bone}, 1.0};
    Outcome outcome = Fitted(step, {&task, 1}, {&lead, 1}).front();
    if (!Better(outcome, *entry)) return;
    outcome.followed = false;
    chains_[task].doubt.clear();
    Keep(task, step, outcome, 1, true);
  }

  void Forwards(int step) {
    if (!ledger_.Load(step, 1)) return;
    const int frame = ledger_.frames()[step];
    std::vector<int> tasks;
    std::vector<Lead> leads;
    for (int task = 0; task < ledger_.task_count(); ++task) {
      if (ledger_.Locked(task, step)) {
        const BoneTask& bone = request_.bones[task];
        const Outcome outcome =
            JudgeGivenPose(engine_, request_.cost, frame, {bone.bone, *bone.starts[frame]},
                           ledger_.SettingsAt(step, {}), stop_);
        if (!stop_.stop_requested()) ledger_.Record(task, step, {outcome});
      } else if (Lead lead = LeadAt(task, step, 1); !lead.starts.empty()) {
        tasks.push_back(task);
        leads.push_back(std::move(lead));
      }
    }
    const std::vector<Outcome> outcomes = Fitted(step, tasks, leads);
    for (size_t i = 0; i < tasks.size(); ++i)
      Keep(tasks[i], step, outcomes[i], 1, seeds_[tasks[i]] && seeds_[tasks[i]]->step == step);
    for (int task = 0; task < ledger_.task_count(); ++task) {
      LocateIfLost(task, step);
      Advance(task, step);
    }
    ledger_.MeasureGaps(step);
  }

  bool WorthRetrying(int task, int step) const {
    const Entry* own = ledger_.At(task, step);
    const Entry* next = ledger_.At(task, step + 1);
    if (own == nullptr) return true;
    if (ledger_.Locked(task, step) || !request_.search_widely || !chains_[task].last_known ||
        chains_[task].misses > 2)
      return false;
    if (next == nullptr || !next->recognised) return !own->recognised;
    return !own->recognised || !next->followed || own->rank > 1.25 * next->rank + 0.03 ||
           (!own->chain_doubt.empty() && next->chain_doubt.empty());
  }

  void Backwards(int step) {
    std::vector<int> tasks;
    std::vector<Lead> leads;
    for (int task = 0; task < ledger_.task_count(); ++task) {
      if (!WorthRetrying(task, step)) continue;
      if (Lead lead = LeadAt(task, step, -1); !lead.starts.empty()) {
        tasks.push_back(task);
        leads.push_back(std::move(lead));
      }
    }
    const bool missing =
        std::ranges::any_of(tasks, [&](int task) { return ledger_.At(task, step) == nullptr; });
    if (!tasks.empty() && !ledger_.Load(step, missing ? -1 : 0)) return;
    const std::vector<Outcome> outcomes = Fitted(step, tasks, leads);
    for (size_t i = 0; i < tasks.size(); ++i) {
      const Entry* old = ledger_.At(tasks[i], step);
      const bool lifts_doubt = old != nullptr && !old->chain_doubt.empty() &&
                               chains_[tasks[i]].doubt.empty() && !Better(*old, outcomes[i]);
      if (old != nullptr && !Better(outcomes[i], *old) && !lifts_doubt) continue;
      Outcome outcome = outcomes[i];
      outcome.followed = outcome.followed && old == nullptr;  // so that the frame before is tried too
      Keep(tasks[i], step, outcome, -1);
    }
    for (int task = 0; task < ledger_.task_count(); ++task) Advance(task, step);
    if (!tasks.empty()) ledger_.MeasureGaps(step);
  }

  // A wrong volume scrapes through the tests now and then, but fails often and is hardly ever clear.
  bool LooksLikeAnotherBone(int task) const {
    int posed = 0;
    int poor = 0;
    int clear = 0;
    for (int step = 0; step < ledger_.step_count(); ++step) {
      const Entry* entry = ledger_.Posed(task, step);
      if (entry == nullptr) continue;
      ++posed;
      poor += entry->likeness == Likeness::kPoor ? 1 : 0;
      clear += entry->likeness == Likeness::kClear ? 1 : 0;
    }
    return 4 * poor > posed && 8 * clear < poor;
  }

  // The search may find a volume where it really lies, while the user has lined it up on another bone.
  bool FarFromItsStarts(int task) const {
    const BoneShape& shape = engine_.scene().Shape(request_.bones[task].bone);
    bool compared = false;
    for (int step = 0; step < ledger_.step_count(); ++step) {
      const std::optional<Pose>& start = request_.bones[task].starts[ledger_.frames()[step]];
      const Entry* entry = ledger_.Posed(task, step);
      if (!start || entry == nullptr) continue;
      if (shape.Distance(*start, entry->pose) < 0.8 * shape.size) return false;
      compared = true;
    }
    return compared;
  }

  // Tried in the first frame that has a pose.
  bool LooksMirrored(int task) {
    for (int step = 0; step < ledger_.step_count() && request_.search_widely; ++step) {
      const Entry* entry = ledger_.Posed(task, step);
      if (entry == nullptr) continue;
      const Placed fitted = {entry->fit.bone, entry->pose};
      return ledger_.Load(step, 0) &&
             MirrorFitsBetter(engine_.scene(), ledger_.frames()[step], fitted, stop_);
    }
    return false;
  }

  // What the whole track shows to be wrong, or nothing.
  std::string DoubtAboutTrack(int task) {
    if (LooksMirrored(task)) return "the volume's mirror image fits better; check its side and VolumeFlip";
    if (LooksLikeAnotherBone(task))
      return "the match is poor in much of the trial; check the volume and the calibration";
    return FarFromItsStarts(task) ? "found far from its start; check the start, its unit and the volume" : "";
  }

  void Conclude(int task) {
    const auto recognised = [&](int step) {
      return ledger_.At(task, step) != nullptr && ledger_.At(task, step)->recognised;
    };
    const auto scored = [&](int step) {
      return ledger_.At(task, step) != nullptr && !ledger_.At(task, step)->fit.camera_costs.empty();
    };
    const std::string doubt = DoubtAboutTrack(task);
    for (int step = 0; step < ledger_.step_count(); ++step) {
      if (ledger_.At(task, step) == nullptr)
        ledger_.Record(task, step,
                       {{.fit = {.note = seeds_[task] ? seeds_[task]->found.note : "no starting pose"}}});
      Entry entry = *ledger_.At(task, step);
      if (!entry.fit.lab_from_bone || (entry.fit.status != FitStatus::kOk && doubt.empty())) continue;
      if (!doubt.empty()) entry.chain_doubt = entry.fit.note = doubt;
      if (entry.located && (scored(step - 1) || scored(step + 1)) && !recognised(step - 1) &&
          !recognised(step + 1)) {
        entry.chain_doubt = "found here, but not in the frames next to it";
      }
      if (!entry.chain_doubt.empty()) ledger_.Record(task, step, entry);
    }
  }

  Engine& engine_;
  const TrackRequest& request_;
  Ledger& ledger_;
  const std::stop_token& stop_;
  std::vector<std::optional<Seed>> seeds_;
  std::vector<Chain> chains_;
};

}  // namespace

void FollowAutomatically(Engine& engine, const TrackRequest& request, Ledger& ledger,
                         const std::stop_token& stop) {
  Follower(engine, request, ledger, stop).Run();
}

}  // namespace bonetrack
