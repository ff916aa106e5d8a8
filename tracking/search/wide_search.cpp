#include "tracking/search/wide_search.h"

#include <algorithm>

#include "core/random.h"

namespace bonetrack {
namespace {

// Roll about the long axis is the hardest thing to judge by eye, so it is scattered most.
Pose Scattered(const BoneShape& shape, const Pose& pose, double reach, const SearchOptions& options,
               Random& random) {
  const Vec3 shift =
      random.Direction() * (std::sqrt(random.Uniform()) * options.wide_shift_sizes * shape.size);
  Vec3 turn = random.Direction() * Radians(random.Uniform(0, options.wide_turn_degrees));
  turn += shape.axes.col(2) * Radians(random.Uniform(-options.wide_turn_degrees, options.wide_turn_degrees));
  return pose * MotionAbout(shape.centroid, reach * turn, reach * shift);
}

}  // namespace

std::span<Hypothesis> OfBone(std::vector<Hypothesis>& sorted, int bone) {
  const auto range = std::ranges::equal_range(sorted, bone, {}, &Hypothesis::bone);
  return {range.begin(), range.end()};
}

void SearchWidely(Scene& scene, int frame, std::vector<const BoneStarts*> bones, uint64_t seed,
                  std::vector<Hypothesis>& found, const std::stop_token& stop) {
  // A few steps show which quarter of the starts is worth finishing.
  constexpr DescentOptions kHeat = {.most_steps = 6, .tolerance_pixels = 0.2};
  // Later rounds reach further, and spend a third of their starts close round the best so far.
  constexpr double kReachPerRound = 0.25;
  constexpr double kCloseReach = 0.5;
  const SearchOptions& options = scene.options().search;
  for (int round = 0; round < options.wide_rounds && !bones.empty(); ++round) {
    std::vector<Hypothesis> crowd;
    for (const BoneStarts* starts : bones) {
      Random random(seed, (static_cast<uint64_t>(frame) << 16) + (starts->bone << 4) + round);
      const Pose& best = OfBone(found, starts->bone).front().lab_from_bone;
      for (size_t i = 0; round == 0 && i < starts->spare_poses.size(); ++i)
        crowd.push_back({{{starts->bone, starts->spare_poses[i], starts->velocity}, frame}});
      for (int i = 0; i < options.wide_starts; ++i) {
        const bool close = round > 0 && i % 3 == 0;
        const Pose pose =
            Scattered(scene.Shape(starts->bone), close ? best : starts->poses[i % starts->poses.size()],
                      close ? kCloseReach : 1 + kReachPerRound * round, options, random);
        crowd.push_back({{{starts->bone, pose, starts->velocity}, frame}});
      }
    }
    Descend(scene, crowd, {.limits = kHeat}, stop);
    KeepBest(scene, crowd,
             {.count = options.wide_starts / size_t{4}, .apart_pixels = options.same_minimum_pixels});
    Descend(scene, crowd, {.limits = options.approach}, stop);
    found.insert(found.end(), crowd.begin(), crowd.end());
    KeepBest(scene, found,
             {.count = static_cast<size_t>(options.finalists), .apart_pixels = options.same_minimum_pixels});
    std::erase_if(bones, [&](const BoneStarts* starts) {
      const Hypothesis& best = OfBone(found, starts->bone).front();
      return best.votes >= options.wide_enough_votes && 1 - best.match.value > options.chance_correlation;
    });
  }
}

std::vector<Pose> LookAlikes(const BoneShape& shape, const Pose& pose) {
  constexpr int kRolls = 12;
  constexpr std::array kSlideSizes = {-0.4, -0.2, 0.2, 0.4};
  const Vec3 axis = shape.axes.col(2);
  std::vector<Pose> poses;
  for (int roll = 0; roll < kRolls; ++roll) {
    const Pose rolled =
        pose * MotionAbout(shape.centroid, Radians(360.0 * roll / kRolls) * axis, Vec3::Zero());
    if (roll > 0) poses.push_back(rolled);
    poses.push_back(rolled * MotionAbout(shape.centroid, Radians(180) * shape.axes.col(0), Vec3::Zero()));
  }
  for (const double slide : kSlideSizes)
    poses.push_back(pose * Eigen::Translation3d(slide * shape.size * axis));
  return poses;
}

std::vector<Pose> AlongRay(Scene& scene, const Placed& placed, int camera) {
  // Of the distance, which one camera knows only by the bone's size.
  constexpr double kDepthErrorShare = 0.03;
  const Vec3 ray =
      placed.lab_from_bone * scene.Shape(placed.bone).centroid - scene.cameras()[camera].Source();
  const double step = 2 * scene.Pixel(placed.bone, Stage::kMiddle) / ray.norm();
  std::vector<Pose> poses;
  for (int i = -static_cast<int>(kDepthErrorShare / step); i * step < kDepthErrorShare; ++i)
    poses.push_back(Eigen::Translation3d(i * step * ray) * placed.lab_from_bone);
  return poses;
}

}  // namespace bonetrack
