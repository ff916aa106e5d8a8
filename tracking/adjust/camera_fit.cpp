#include "tracking/adjust/camera_fit.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/statistics.h"
#include "tracking/quality/uncertainty.h"

namespace bonetrack {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// A chi-square as a function of the change d of the errors: constant + 2 linear.d + d.square d.
struct Quadratic {
  explicit Quadratic(Eigen::Index size) : linear(VectorXd::Zero(size)), square(MatrixXd::Zero(size, size)) {}
  double At(const VectorXd& change) const { return constant + change.dot(2 * linear + square * change); }
  void Add(const Quadratic& other, double weight) {
    constant += weight * other.constant;
    linear += weight * other.linear;
    square += weight * other.square;
  }

  double constant = 0;
  VectorXd linear;
  MatrixXd square;
};

// Of one bone in one frame, with its pose eliminated.
std::optional<Quadratic> Misfit(Scene& scene, const CameraErrors& errors, const Probe& probe,
                                const Match& match) {
  constexpr int kOwn = CameraErrors::kPerCamera;
  constexpr int kWarps = CameraErrors::kWarpCount;
  const std::optional<double> dispersion = Dispersion(match);
  const auto seen = [&](const ViewCost& view) {
    return view.seen >= scene.options().quality.least_seen_share;
  };
  if (!dispersion || std::ranges::count_if(match.views, seen) < 2) return std::nullopt;
  const Vec3 centroid = probe.lab_from_bone * scene.Shape(probe.bone).centroid;
  Quadratic errors_alone(errors.values().size());
  MatrixXd coupling = MatrixXd::Zero(6, errors.values().size());
  Vec6 gradient = Vec6::Zero();
  Mat6 hessian = Mat6::Zero();
  for (int camera = 0; camera < std::ssize(match.views); ++camera) {
    const ViewCost& view = match.views[camera];
    const Eigen::Index first = Eigen::Index{kOwn} * camera;
    auto linear = errors_alone.linear.segment<kOwn>(first);
    auto square = errors_alone.square.block<kOwn, kOwn>(first, first);
    auto mixed = coupling.middleCols<kOwn>(first);
    for (const PatchCost& patch : view.patches) {
      const auto shifts = errors.Shifts(camera, patch.ray, scene.cameras()[camera].Depth(centroid));
      linear.tail<kWarps>() += shifts.transpose() * patch.gradient;
      square.bottomRightCorner<kWarps, kWarps>() +=
          shifts.transpose().lazyProduct((patch.hessian * shifts).eval());
      mixed.rightCols<kWarps>() += patch.coupling.lazyProduct(shifts);
    }
    const auto motions = errors.Motions(camera, centroid, probe.velocity);
    mixed.leftCols<CameraErrors::kWarp>() = view.hessian * motions;
    linear.head<CameraErrors::kWarp>() = motions.transpose() * view.gradient;
    square.topRows<CameraErrors::kWarp>() = motions.transpose() * mixed;
    square.leftCols<CameraErrors::kWarp>() = mixed.transpose() * motions;
    errors_alone.constant -= view.gradient.dot(OwnStep(view));
    gradient += view.gradient;
    hessian += view.hessian;
  }
  const Eigen::LDLT<Mat6> pose(hessian);
  errors_alone.constant -= gradient.dot(pose.solve(gradient));
  errors_alone.linear -= coupling.transpose() * pose.solve(gradient);
  errors_alone.square -= coupling.transpose() * pose.solve(coupling);
  Quadratic misfit(errors.values().size());
  misfit.Add(errors_alone, 1 / *dispersion);
  return misfit;
}

// In the order of their steps.
std::vector<Quadratic> Misfits(Ledger& ledger, std::span<const int> steps, const CameraErrors& errors,
                               Wanted wanted) {
  Scene& scene = ledger.scene();
  std::vector<Probe> probes;
  std::vector<Match> matches;
  for (; !steps.empty(); steps = steps.subspan(1)) {
    if (!ledger.Load(steps)) continue;
    for (int task = 0; task < ledger.task_count(); ++task) {
      const FrameFit* fit = ledger.Held(task, steps.front());
      if (ledger.Recognised(task, steps.front()))
        probes.push_back({*fit, scene.Level(fit->bone, Stage::kFine), Loss::kLikelihood});
    }
    std::ranges::move(MatchProbes(scene, std::span(probes).subspan(matches.size()),
                                  ledger.SettingsAt(steps.front(), {}).neighbours, wanted),
                      std::back_inserter(matches));
  }
  std::vector<std::optional<Quadratic>> each(probes.size());
  ParallelFor(static_cast<int>(each.size()),
              [&](int i) { each[i] = Misfit(scene, errors, probes[i], matches[i]); });
  std::vector<Quadratic> misfits;
  for (std::optional<Quadratic>& misfit : each) {
    if (misfit) misfits.push_back(*std::move(misfit));
  }
  return misfits;
}

// Errors that are kept or dropped together.
struct Group {
  CameraErrors::Index kind;
  std::vector<Eigen::Index> indices;
  bool operator==(const Group&) const = default;
};

std::vector<Group> AllGroups(int camera_count) {
  constexpr std::array kKinds = {CameraErrors::kDelay, CameraErrors::kTilt, CameraErrors::kRoll,
                                 CameraErrors::kOrbit, CameraErrors::kWarp};
  std::vector<Group> groups = {{CameraErrors::kWarp}};
  for (int camera = 0; camera < camera_count; ++camera) {
    const int first = camera * CameraErrors::kPerCamera;
    for (int i = CameraErrors::kWarp; i < CameraErrors::kPerCamera; ++i)
      groups.front().indices.push_back(first + i);
    for (size_t kind = 0; kind + 1 < kKinds.size() && camera > 0; ++kind) {
      groups.push_back({kKinds[kind]});
      for (int i = kKinds[kind]; i < kKinds[kind + 1]; ++i) groups.back().indices.push_back(first + i);
    }
  }
  return groups;
}

class CameraSolver {
 public:
  CameraSolver(std::vector<Quadratic> misfits, const CameraErrors& errors, const TrackerOptions& options,
               int frames)
      : misfits_(std::move(misfits)),
        present_(errors.values()),
        options_(options.adjust),
        precision_(present_.size()) {
    Eigen::Array<double, CameraErrors::kPerCamera, 1> deviations;
    deviations.setConstant(Radians(options_.usual_turn_degrees));
    deviations[CameraErrors::kDelay] = options_.most_delay_frames;
    deviations.tail<CameraErrors::kWarpCount>() = options_.usual_warp_pixels;
    // A calibration has already taken up the linear part of a distortion.
    deviations.segment<4>(CameraErrors::kWarp) *= options_.linear_warp_share;
    // A model errs alike in every frame, so many frames say little more than a few.
    shared_square_ = std::pow(options.quality.shared_error_factor, 2);
    const double overcount = shared_square_ * frames / options_.least_frames;
    precision_ = (overcount / deviations.square()).replicate(present_.size() / CameraErrors::kPerCamera, 1);
    Weigh();
  }

  CameraFit Solve(CameraErrors::Index last) {
    std::vector<Group> all = AllGroups(static_cast<int>(present_.size()) / CameraErrors::kPerCamera);
    std::erase_if(all, [&](const Group& group) { return group.kind > last; });
    for (int round = 0; round < kWeighingRounds; ++round) Weigh(Change(total_, all));
    std::vector<Group> kept = all;
    while (DropWeakest(kept)) {
    }
    const VectorXd change = Change(total_, kept);
    CameraFit fit = {.values = present_ + change};
    const bool warped = !kept.empty() && kept.front().kind == CameraErrors::kWarp;
    const double least_gain = kSettledShare * (warped ? options_.least_warp_gain : options_.least_turn_gain);
    fit.worth_taking = total_.constant - total_.At(change) > least_gain * weight_ ||
                       ((fit.values.array() == 0) != (present_.array() == 0)).any();
    fit.delay_variance = UncorrectedDelaySquare(all, kept);
    if (kept.empty()) return fit;
    std::ranges::copy_if(all, std::back_inserter(kept),
                         [](const Group& group) { return group.kind <= CameraErrors::kTilt; });
    const std::vector<Eigen::Index> free = IndicesOf(kept);
    const VectorXd variances = Curvature(total_, free).inverse().diagonal();
    for (size_t i = 0; i < free.size(); ++i) {
      if (free[i] % CameraErrors::kPerCamera == CameraErrors::kDelay)
        fit.delay_variance =
            std::max(fit.delay_variance, shared_square_ * variances[static_cast<Eigen::Index>(i)]);
    }
    return fit;
  }

 private:
  static constexpr size_t kFolds = 4;
  static constexpr int kWeighingRounds = 2;
  static constexpr double kSettledShare = 0.02;  // of the gain that makes an error worth correcting

  static std::vector<Eigen::Index> IndicesOf(std::span<const Group> groups) {
    std::vector<Eigen::Index> indices;
    for (const Group& group : groups)
      indices.insert(indices.end(), group.indices.begin(), group.indices.end());
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
    return indices;
  }

  MatrixXd Curvature(const Quadratic& misfit, const std::vector<Eigen::Index>& free) const {
    return misfit.square(free, free) + MatrixXd(precision_(free).asDiagonal());
  }

  // To the best values of these groups, and to 0 for all others.
  VectorXd Change(const Quadratic& misfit, std::span<const Group> groups) const {
    const std::vector<Eigen::Index> free = IndicesOf(groups);
    VectorXd change = -present_;
    const VectorXd gradient = misfit.linear + misfit.square * change;
    if (!free.empty()) change(free) -= Curvature(misfit, free).ldlt().solve(VectorXd(gradient(free)));
    return change;
  }

  // Cauchy's weights, so that a few bad fits do not steer the cameras. Folds are consecutive in time.
  void Weigh(const std::optional<VectorXd>& change = {}) {
    constexpr double kOutlierFactor = 4;  // over the median
    std::vector<double> squares;
    squares.reserve(misfits_.size());
    for (const Quadratic& misfit : misfits_)
      squares.push_back(change ? std::max(0.0, misfit.At(*change)) : 0);
    const double scale = kOutlierFactor * std::max(6.0, *Median(squares));
    folds_.assign(kFolds, total_ = Quadratic(present_.size()));
    weight_ = 0;
    for (size_t i = 0; i < misfits_.size(); ++i) {
      const double weight = 1 / (1 + squares[i] / scale);
      folds_[i * kFolds / misfits_.size()].Add(misfits_[i], weight);
      total_.Add(misfits_[i], weight);
      weight_ += weight;
    }
  }

  // The mean chi-square of fits that had no say in the values.
  double LeftOutMisfit(std::span<const Group> groups) const {
    double sum = 0;
    for (const Quadratic& fold : folds_) {
      Quadratic others = total_;
      others.Add(fold, -1);
      sum += fold.At(Change(others, groups));
    }
    return sum / weight_;
  }

  // What a group gains on frames that were left out, over what it must. A model's error can pass for a delay
  // unless a tilt takes it up, so a delay is always tried beside its camera's tilt.
  double Merit(std::vector<Group> groups, size_t index) const {
    const Group own = groups[index];
    const auto beside = [&](CameraErrors::Index kind) {
      return Group{kind, {own.indices.front() - own.kind + kind}};
    };
    double least = options_.least_turn_gain;
    if (own.kind == CameraErrors::kWarp) least = options_.least_warp_gain;
    if (own.kind == CameraErrors::kOrbit) least = options_.least_orbit_gain;
    if (own.kind == CameraErrors::kDelay) groups.push_back(beside(CameraErrors::kTilt));
    if (own.kind == CameraErrors::kDelay ||
        (own.kind == CameraErrors::kTilt && std::ranges::count(groups, beside(CameraErrors::kDelay)) > 0))
      least = options_.least_delay_gain;
    const double with = LeftOutMisfit(groups);
    groups.erase(groups.begin() + static_cast<ptrdiff_t>(index));
    return (LeftOutMisfit(groups) - with) / least;
  }

  // A delay that gains too little to be corrected is an error in so far as it gains at all.
  double UncorrectedDelaySquare(std::span<const Group> all, const std::vector<Group>& kept) const {
    double square = 0;
    for (const Group& delay : all) {
      if (delay.kind != CameraErrors::kDelay || std::ranges::count(kept, delay) > 0) continue;
      const Eigen::Index index = delay.indices.front();
      std::vector<Group> groups = kept;
      groups.push_back(delay);
      const double merit = std::clamp(Merit(groups, kept.size()), 0.0, 1.0);
      groups.push_back({CameraErrors::kTilt, {index + CameraErrors::kTilt}});
      square = std::max(square, merit * std::pow(present_[index] + Change(total_, groups)[index], 2));
    }
    return square;
  }

  bool DropWeakest(std::vector<Group>& groups) const {
    std::vector<double> merits(groups.size());
    for (size_t i = 0; i < groups.size(); ++i) merits[i] = Merit(groups, i);
    const auto weakest = std::ranges::min_element(merits);
    if (weakest == merits.end() || *weakest >= 1) return false;
    groups.erase(groups.begin() + (weakest - merits.begin()));
    return true;
  }

  std::vector<Quadratic> misfits_;
  VectorXd present_;
  const AdjustOptions& options_;
  double shared_square_ = 1;
  VectorXd precision_;  // of the belief that the errors are 0
  std::vector<Quadratic> folds_;
  Quadratic total_{0};
  double weight_ = 0;
};

}  // namespace

CameraFit FitCameras(Ledger& ledger, std::span<const int> steps, const CameraErrors& errors,
                     CameraErrors::Index last) {
  const TrackerOptions& options = ledger.scene().options();
  if (std::ssize(steps) < options.adjust.least_frames) return {};
  std::vector<Quadratic> misfits =
      Misfits(ledger, steps, errors, last == CameraErrors::kWarp ? Wanted::kPatches : Wanted::kDerivatives);
  if (std::ssize(misfits) < options.adjust.least_frames) return {};
  return CameraSolver(std::move(misfits), errors, options, static_cast<int>(steps.size())).Solve(last);
}

}  // namespace bonetrack
