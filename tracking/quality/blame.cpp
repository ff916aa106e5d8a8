#include "tracking/quality/blame.h"

#include <fmt/core.h>

#include <algorithm>

#include "tracking/quality/judge.h"
#include "tracking/quality/notes.h"
#include "tracking/quality/rivals.h"

namespace bonetrack {
namespace {

// A pose may reflect as well as turn, so the same volume serves.
double MirroredEvidence(Scene& scene, const FrameFit& fit, std::span<const Sighted> neighbours,
                        const std::stop_token& stop) {
  const BoneShape& shape = scene.Shape(fit.bone);
  const Vec3 centroid = fit.lab_from_bone * shape.centroid;
  std::vector<Hypothesis> mirrored;
  const auto reflect_across = [&](const Vec3& normal) {
    Pose reflection(Mat3(Mat3::Identity() - 2 * normal * normal.transpose()));
    reflection.translation() = 2 * normal.dot(centroid) * normal;
    mirrored.push_back(StartAt(fit, reflection * fit.lab_from_bone));
  };
  for (const Camera& camera : scene.cameras()) reflect_across((centroid - camera.Source()).normalized());
  constexpr int kPlanes = 6;  // through the long axis
  const Mat3 axes = fit.lab_from_bone.linear() * shape.axes;
  for (int i = 0; i < kPlanes; ++i)
    reflect_across(RotationFromVector(Radians(180.0 * i / kPlanes) * axes.col(2)) * axes.col(0));
  return BestEvidence(scene, std::move(mirrored), neighbours, stop);
}

// Each image keeps the bone where it shows it, but is seen through the other's calibration.
double SwappedEvidence(Scene& scene, const FrameFit& fit, int a, int b, const std::stop_token& stop) {
  const BoneShape& shape = scene.Shape(fit.bone);
  const Vec3 centroid = fit.lab_from_bone * shape.centroid;
  const std::array<Camera, 2> given = {scene.cameras()[a], scene.cameras()[b]};
  if (given[0].width != given[1].width || given[0].height != given[1].height ||
      scene.layout().bins[a] != scene.layout().bins[b])
    return 0;
  const Vec3 place =
      Triangulate(given, std::array{given[1].Project(centroid), given[0].Project(centroid)}, centroid);
  std::vector<Hypothesis> crowd;
  for (const int own : {0, 1}) {
    Pose pose = given[1 - own].camera_from_lab.inverse() * given[own].camera_from_lab * fit.lab_from_bone;
    pose.translation() += place - pose * shape.centroid;
    // The other image may have been matched in the wrong place.
    constexpr int kDepths = 10;               // each way
    constexpr double kDepthStepSizes = 0.15;  // what a coarse descent bridges
    const Vec3 step = kDepthStepSizes * shape.size * (place - given[1 - own].Source()).normalized();
    for (int i = -kDepths; i <= kDepths; ++i)
      crowd.push_back(StartAt(fit, Eigen::Translation3d(i * step) * pose));
    for (const Pose& alike : LookAlikes(shape, pose)) crowd.push_back(StartAt(fit, alike));
  }
  const Rig::Swap swap(scene.rig(), a, b);
  return BestEvidence(scene, std::move(crowd), {}, stop);
}

struct Stretched {
  Vec2 factors = Vec2::Ones();  // within slices, and from slice to slice
  Hypothesis fit;
};

// A compass search over the two factors, with the pose fitted again at each.
Stretched BestStretch(Scene& scene, const FrameFit& fit, std::span<const Sighted> neighbours,
                      const std::stop_token& stop) {
  constexpr double kFirstStep = 0.03;  // a smaller error moves a pose by less than its limit
  constexpr double kLastStep = 0.005;
  constexpr int kMostRounds = 24;
  const std::array<Vec2, 6> directions = {Vec2(1, 0),  Vec2(-1, 0), Vec2(0, 1),
                                          Vec2(0, -1), Vec2(1, 1),  Vec2(-1, -1)};
  const Vec3& centroid = scene.Shape(fit.bone).centroid;
  const Descent descent = {.stage = Stage::kMiddle, .limits = {.most_steps = 5}, .neighbours = neighbours};
  Stretched best = {.fit = fit};
  Descend(scene, {&best.fit, 1}, descent, stop);
  double step = kFirstStep;
  for (int round = 0; round < kMostRounds && step > kLastStep; ++round) {
    std::vector<Hypothesis> tries;
    for (const Vec2& direction : directions) {
      const Vec2 factors = (step * direction).array().exp();
      Pose stretch(Mat3(Vec3(factors.x(), factors.x(), factors.y()).asDiagonal()));
      stretch.translation() = centroid - stretch.linear() * centroid;
      tries.push_back(StartAt(fit, best.fit.lab_from_bone * stretch));
    }
    Descend(scene, tries, descent, stop);
    const auto winner =
        std::ranges::min_element(tries, {}, [](const Hypothesis& next) { return next.match.value; });
    if (winner->match.value < best.fit.match.value) {
      best = {best.factors.array() * (step * directions[winner - tries.begin()]).array().exp(), *winner};
    } else if (round == 0) {
      return {.fit = fit};
    } else {
      step /= 2;
    }
  }
  Descend(scene, {&best.fit, 1}, {.stage = Stage::kFine, .loss = Loss::kLikelihood, .neighbours = neighbours},
          stop);
  return best;
}

}  // namespace

std::string DoubtAboutInputs(Scene& scene, const FrameFit& fit, std::span<const Sighted> neighbours,
                             const std::stop_token& stop) {
  if (FitsClosely(scene, fit.match)) return "";
  const double mirrored = MirroredEvidence(scene, fit, neighbours, stop);
  const Stretched stretched = BestStretch(scene, fit, neighbours, stop);
  const double bar = scene.options().quality.blame_evidence_factor * fit.match.Evidence();
  for (int a = 0; a < scene.trial().camera_count(); ++a) {
    for (int b = 0; b < a; ++b) {
      if (SwappedEvidence(scene, fit, a, b, stop) > std::max({bar, mirrored, stretched.fit.match.Evidence()}))
        return notes::kSwapped;
    }
  }
  if (mirrored > std::max(bar, stretched.fit.match.Evidence())) return notes::kMirrored;

  if (!(stretched.fit.match.Evidence() > bar)) return "";
  // The exposure moves an edge by this much too, and metal's saturated outline further.
  const double least_pixels = scene.Model(fit.bone).metal() ? 1 : 0.5;
  const Vec3 factors(stretched.factors.x(), stretched.factors.x(), stretched.factors.y());
  const double moved_square =
      (factors.array() - 1).square().matrix().dot(scene.Shape(fit.bone).spread.diagonal());
  if (std::sqrt(moved_square) < least_pixels * scene.Pixel(fit.bone, Stage::kFine)) return "";
  // Stretching improves a chance fit too.
  const double correlation =
      stretched.fit.match.SeenCorrelation(scene.options().quality.least_seen_share).value_or(0);
  if (correlation < scene.options().sequence.collapse_share * scene.options().search.chance_correlation)
    return notes::kWeak;
  const Bone& bone = scene.trial().bones[fit.bone];
  const Vec3 size = bone.implant ? factors : Vec3(bone.volume.voxel_size.cwiseProduct(factors));
  return fmt::format(
      fmt::runtime(bone.implant ? "the mesh fits better scaled by {:.3g} {:.3g} {:.3g}; check its size"
                                : "a VoxelSize near {:.3g} {:.3g} {:.3g} fits better; check the CT's"),
      size.x(), size.y(), size.z());
}

}  // namespace bonetrack
