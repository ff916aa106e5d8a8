#include "tracking/locate/locate.h"

#include <algorithm>

#include "core/error.h"

#include "tracking/locate/survey.h"
#include "tracking/search/frame_fit.h"

namespace bonetrack {
namespace {

// Where the bone would be if it lay against each placed bone as it did in the CT, or were part of it.
std::vector<Pose> Hints(const Trial& trial, const LocateRequest& request) {
  std::vector<Pose> hints;
  const Bone& own = trial.bones[request.bone];
  for (const auto& [index, pose] : request.other_bones) {
    const Bone& other = trial.bones[index];
    if (own.ct_from_bone && other.ct_from_bone)
      hints.push_back(pose * other.ct_from_bone->inverse() * *own.ct_from_bone);
    if (own.volume.voxel_size == other.volume.voxel_size) hints.push_back(pose);
  }
  return hints;
}

// A shaft looks much the same rolled, end over end, or slid along itself.
std::vector<Pose> LookAlikes(const BoneShape& shape, const Pose& pose) {
  constexpr int kRolls = 12;
  const Vec3 axis = shape.axes.col(2);
  std::vector<Pose> poses;
  for (int roll = 0; roll < kRolls; ++roll) {
    const Pose rolled =
        pose * MotionAbout(shape.centroid, Radians(360.0 * roll / kRolls) * axis, Vec3::Zero());
    if (roll > 0) poses.push_back(rolled);
    poses.push_back(rolled * MotionAbout(shape.centroid, Radians(180) * shape.axes.col(0), Vec3::Zero()));
  }
  for (const double slide : {-0.4, -0.2, 0.2, 0.4})
    poses.push_back(pose * Eigen::Translation3d(slide * shape.size * axis));
  return poses;
}

class Locator {
 public:
  Locator(Scene& scene, const LocateRequest& request, const std::stop_token& stop)
      : scene_(scene), request_(request), stop_(stop) {
    for (const auto& [bone, pose] : request.other_bones) {
      if (bone != request.bone) placed_.push_back({bone, pose});
    }
  }

  std::vector<Hypothesis> Search() {
    constexpr size_t kShortlist = 1000;

    const std::vector<Pose> rough =
        Survey(scene_, request_.frame, request_.bone, request_.clicks, kShortlist, stop_);

    std::vector<Hypothesis> found = Narrow(rough, {{4, 400}, {5, 120}, {12, 40}});
    const std::vector<Pose> hints = Hints(scene_.trial(), request_);
    std::vector<Pose> more = hints;
    for (size_t i = 0; i < found.size() && i < 6; ++i) {
      for (const Pose& pose : LookAlikes(scene_.Shape(request_.bone), found[i].lab_from_bone))
        more.push_back(pose);
    }
    for (Hypothesis& hypothesis : Narrow(more, {{6, 50}, {12, 16}})) found.push_back(std::move(hypothesis));
    Keep(found, 40, Stage::kCoarse);
    for (const Pose& hint : hints) found.push_back({{request_.bone, hint}});
    Descend(scene_, request_.frame, found, {.stage = Stage::kMiddle, .most_steps = 15, .neighbours = placed_},
            stop_);
    Keep(found, 16, Stage::kMiddle);
    // Look-alikes share a bone's outline, but not its fine detail.
    Descend(scene_, request_.frame, found, {.stage = Stage::kFine, .most_steps = 10, .neighbours = placed_},
            stop_);
    Keep(found, 8, Stage::kMiddle);
    return found;
  }

 private:
  struct Round {
    int steps;
    size_t survivors;
  };

  std::vector<Hypothesis> Narrow(std::span<const Pose> starts, std::initializer_list<Round> rounds) {
    std::vector<Hypothesis> crowd;
    for (const Pose& start : starts) crowd.push_back({{request_.bone, start}});
    for (const Round& round : rounds) {
      Descend(scene_, request_.frame, crowd, {.most_steps = round.steps}, stop_);
      Keep(crowd, round.survivors, Stage::kCoarse);
    }
    return crowd;
  }

  void Keep(std::vector<Hypothesis>& crowd, size_t count, Stage stage) {
    std::erase_if(crowd, [&](const Hypothesis& hypothesis) { return MissesClick(hypothesis); });
    const auto inside = std::ranges::stable_partition(
        crowd, [&](const Hypothesis& hypothesis) { return !Occupied(hypothesis); });
    std::vector<Hypothesis> intruders(inside.begin(), inside.end());
    crowd.erase(inside.begin(), inside.end());
    KeepBest(scene_, crowd, count, stage, stage == Stage::kCoarse ? 1 : 3);
    // A rough pose may not show yet that the other volume holds the same matter.
    KeepBest(scene_, intruders, stage == Stage::kCoarse ? count / 4 : 0, stage, 1);
    crowd.insert(crowd.end(), intruders.begin(), intruders.end());
  }

  bool Occupied(const Placed& own) {
    return std::ranges::any_of(placed_, [&](const Placed& other) {
      const Overlap overlap = scene_.OverlapOf(own.bone, own.lab_from_bone, other.bone, other.lab_from_bone);
      return overlap.share > 0.3 && !overlap.same_matter;
    });
  }

  bool MissesClick(const Placed& own) {
    const BoneShape& shape = scene_.Shape(own.bone);
    for (size_t index = 0; index < request_.clicks.size(); ++index) {
      if (!request_.clicks[index]) continue;
      const Camera& camera = scene_.trial().cameras[index];
      const double reach = 0.3 * shape.size / camera.PixelFootprint(own.lab_from_bone * shape.centroid);
      const auto near = [&](const Vec3& point) {
        return (camera.Project(own.lab_from_bone * point) - *request_.clicks[index]).norm() < reach;
      };
      if (std::ranges::none_of(shape.points, near)) return true;
    }
    return false;
  }

  Scene& scene_;
  const LocateRequest& request_;
  const std::stop_token& stop_;
  std::vector<Placed> placed_;
};

}  // namespace

Located Locate(Engine& engine, const LocateRequest& request, const std::stop_token& stop) {
  const Trial& trial = engine.trial();
  trial.CheckFrame(request.frame);
  if (std::ssize(request.clicks) > trial.camera_count()) throw Error("There are more clicks than cameras.");
  for (const std::optional<Vec2>& click : request.clicks) {
    if (click && !(click->array().abs() < 1e6).all())
      throw Error("A click must be a pixel of the radiograph.");
  }
  const std::vector<Hypothesis> found = Locator(engine.scene(), request, stop).Search();
  Located located = {.note = "not found in the radiographs"};
  if (stop.stop_requested()) return located;
  for (const Hypothesis& hypothesis : found)
    located.candidates.push_back({Orthonormalised(hypothesis.lab_from_bone), hypothesis.match.rank});
  if (found.empty()) return located;
  FrameSettings settings = {.search_widely = false};
  for (const auto& [bone, pose] : request.other_bones) settings.neighbours.push_back({bone, pose});
  const Lead lead = {request.bone, {found.front().lab_from_bone}};
  const Outcome best = FitFrame(engine.scene(), request.frame, {&lead, 1}, settings, stop).front();
  // A bone that is absent gives a crowd of equally mediocre fits.
  const bool stands_out =
      found[0].match.rank < 0.75 * found[std::min<size_t>(7, found.size() - 1)].match.rank;
  if (!best.fit.lab_from_bone || (!best.recognised && !stands_out)) return located;
  located.candidates.front().lab_from_bone = best.pose;
  const bool rivalled =
      Outshone(found) ||
      (found.size() > 1 &&
       found[1].match.rank < found[0].match.rank + std::max(0.04, 0.12 * found[0].match.rank));
  located.status = rivalled || !best.recognised ? FitStatus::kDoubtful : FitStatus::kOk;
  located.note = rivalled           ? "found without a start, but another pose fits about as well"
                 : !best.recognised ? "found without a start, but the match is poor"
                                    : "";
  return located;
}

}  // namespace bonetrack
