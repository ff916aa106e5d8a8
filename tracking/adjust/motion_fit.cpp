#include "tracking/adjust/motion_fit.h"

#include <algorithm>
#include <set>

#include "core/parallel.h"
#include "core/statistics.h"
#include "tracking/adjust/trajectory.h"
#include "tracking/quality/uncertainty.h"

namespace bonetrack {
namespace {

// Consecutive steps in which one bone makes one motion.
struct Passage {
  int task = 0;
  StepRange steps;
  std::optional<Trajectory> trajectory;
};

std::optional<double> TimeOfView(Scene& scene, const Match& match, int camera) {
  const ViewCost& view = match.views[camera];
  return view.image < 0 ? std::nullopt : std::optional(scene.rig().corrections()[camera].TimeOf(view.image));
}

void FitPassage(const Ledger& ledger, Passage& passage) {
  Scene& scene = ledger.scene();
  std::vector<Pose> knots;
  std::vector<Observation> observations;
  for (int step = passage.steps.first; step < passage.steps.end; ++step) {
    const FrameFit& fit = *ledger.Held(passage.task, step);
    const double dispersion =
        std::pow(scene.options().quality.noise_error_factor, 2) * *Dispersion(fit.match);
    knots.push_back(fit.lab_from_bone);
    for (int camera = 0; camera < scene.trial().camera_count(); ++camera) {
      const ViewCost& view = fit.match.views[camera];
      if (const std::optional<double> time = TimeOfView(scene, fit.match, camera)) {
        observations.push_back({.time = *time,
                                .pose = MeasuredPose(scene, fit.match, camera),
                                .gradient = view.gradient / dispersion,
                                .hessian = view.hessian / dispersion});
      }
    }
  }
  const TrackRequest& request = ledger.request();
  passage.trajectory.emplace(std::move(knots), ledger.frames()[passage.steps.first],
                             request.reverse ? -request.frame_step : request.frame_step,
                             scene.Shape(request.bones[passage.task].bone).centroid);
  passage.trajectory->Fit(observations);
}

std::vector<Passage> FitPassages(const Ledger& ledger, const StepRange& steps) {
  std::vector<Passage> passages;
  for (int task = 0; task < ledger.task_count(); ++task) {
    for (int step = steps.first; step < steps.end; ++step) {
      const FrameFit* fit = ledger.Held(task, step);
      if (fit == nullptr || !Dispersion(fit->match)) continue;
      if (passages.empty() || passages.back().task != task || passages.back().steps.end != step ||
          !ledger.OneMotion(task, step - 1, step))
        passages.push_back({.task = task, .steps = {step, step}});
      ++passages.back().steps.end;
    }
  }
  ParallelFor(static_cast<int>(passages.size()), [&](int i) { FitPassage(ledger, passages[i]); });
  return passages;
}

// Over the span to the exposure that lies furthest from the frame's time, so that it places that view
// exactly.
Vec6 VelocityAt(Scene& scene, const Trajectory& trajectory, const FrameFit& fit) {
  double span = 1e-3;
  for (int camera = 0; camera < scene.trial().camera_count(); ++camera) {
    const double later = TimeOfView(scene, fit.match, camera).value_or(fit.frame) - fit.frame;
    if (std::abs(later) > std::abs(span)) span = later;
  }
  return MotionBetween(trajectory.At(fit.frame), trajectory.At(fit.frame + span),
                       scene.Shape(fit.bone).centroid) /
         span;
}

// From where a view was measured to where the trajectory has the bone at that time.
std::optional<Vec6> Drift(Scene& scene, const Trajectory& trajectory, const FrameFit& fit, int camera) {
  const std::optional<double> time = TimeOfView(scene, fit.match, camera);
  if (!time) return std::nullopt;
  return MotionBetween(MeasuredPose(scene, fit.match, camera), trajectory.At(*time),
                       scene.Shape(fit.bone).centroid);
}

bool Stale(Scene& scene, const Trajectory& trajectory, const FrameFit& fit) {
  const double limit = scene.options().adjust.stale_pixels * scene.Pixel(fit.bone, Stage::kFine);
  const Mat6 metric = ShadowMetric(scene, fit, fit.match.views);
  std::optional<Vec6> first;
  for (int camera = 0; camera < scene.trial().camera_count(); ++camera) {
    const std::optional<Vec6> drift = Drift(scene, trajectory, fit, camera);
    if (!drift) continue;
    if (!first) first = drift;
    if ((*drift - *first).dot(metric * (*drift - *first)) > limit * limit) return true;
  }
  return false;
}

// The steps whose frames have since been paired with other images.
std::vector<int> RepairedSteps(const Ledger& ledger, const StepRange& steps) {
  Scene& scene = ledger.scene();
  std::set<int> found;
  for (int step = steps.first; step < steps.end; ++step) {
    for (int task = 0; task < ledger.task_count(); ++task) {
      const FrameFit* fit = ledger.Held(task, step);
      for (int camera = 0; fit != nullptr && camera < scene.trial().camera_count(); ++camera) {
        const int image = fit->match.views[camera].image;
        if (image >= 0 && scene.rig().ImageAt(fit->frame, camera) != image) found.insert(step);
      }
    }
  }
  return {found.begin(), found.end()};
}

double UsualFreshShare(const Ledger& ledger, const Passage& passage) {
  constexpr size_t kLeastPairs = 6;  // whose median is good to a quarter
  std::vector<double> shares;
  for (int step = passage.steps.first + 1; step < passage.steps.end; ++step) {
    if (const std::optional<double> share =
            FreshShare(ledger.Held(passage.task, step - 1)->match, ledger.Held(passage.task, step)->match))
      shares.push_back(*share);
  }
  return shares.size() < kLeastPairs ? 0 : *Median(std::move(shares));
}

std::vector<Passage> Settle(Ledger& ledger, const StepRange& steps, const std::stop_token& stop) {
  constexpr int kMostRounds = 3;  // a velocity's error shrinks severalfold in each
  Scene& scene = ledger.scene();
  Remeasure(ledger, RepairedSteps(ledger, steps), stop);
  for (int round = 0;; ++round) {
    std::vector<Passage> passages = FitPassages(ledger, steps);
    std::set<int> stale;
    for (const Passage& passage : passages) {
      for (int step = passage.steps.first; step < passage.steps.end; ++step) {
        FrameFit& fit = *ledger.Amend(passage.task, step).found;
        fit.velocity = VelocityAt(scene, *passage.trajectory, fit);
        if (round == kMostRounds || !Stale(scene, *passage.trajectory, fit)) continue;
        fit.lab_from_bone = passage.trajectory->At(fit.frame);
        stale.insert(step);
      }
    }
    if (stale.empty() || stop.stop_requested()) return passages;
    Remeasure(ledger, std::vector(stale.begin(), stale.end()), stop);
  }
}

}  // namespace

Pose MeasuredPose(const Scene& scene, const Match& match, int camera) {
  return scene.cameras()[camera].camera_from_lab.inverse() * match.views[camera].camera_from_bone;
}

void Remeasure(Ledger& ledger, std::span<const int> steps, const std::stop_token& stop) {
  constexpr int kMostFramesTogether = 8;  // more would wait longer for their slowest
  Scene& scene = ledger.scene();
  const size_t together = std::min(kMostFramesTogether, scene.images().slots_per_camera());
  for (; !steps.empty() && !stop.stop_requested(); steps = steps.subspan(std::min(together, steps.size()))) {
    FrameSettings settings = {.contact = ledger.request().contact};
    std::vector<int> loaded;
    for (size_t i = 0; i < std::min(together, steps.size()); ++i) {
      if (!ledger.Load(steps.subspan(i))) continue;
      loaded.push_back(steps[i]);
      std::ranges::move(ledger.SettingsAt(steps[i], {}).obstacles, std::back_inserter(settings.obstacles));
    }
    std::vector<FrameFit*> fits;
    for (int task = 0; task < ledger.task_count(); ++task) {
      for (const int step : loaded) {
        if (ledger.Held(task, step) != nullptr) fits.push_back(&*ledger.Amend(task, step).found);
      }
    }
    Refine(scene, fits, settings, stop);
  }
}

void EstimateVelocities(Ledger& ledger, const StepRange& steps) {
  for (const Passage& passage : FitPassages(ledger, steps)) {
    for (int step = passage.steps.first; step < passage.steps.end; ++step) {
      FrameFit& fit = *ledger.Amend(passage.task, step).found;
      fit.velocity = VelocityAt(ledger.scene(), *passage.trajectory, fit);
    }
  }
}

void SmoothMotion(Ledger& ledger, const std::stop_token& stop) {
  Scene& scene = ledger.scene();
  for (const Passage& passage : Settle(ledger, {0, ledger.step_count()}, stop)) {
    const Trajectory& trajectory = *passage.trajectory;
    if (trajectory.covariances().empty() || stop.stop_requested()) continue;
    const double fresh_share = UsualFreshShare(ledger, passage);
    for (int step = passage.steps.first; step < passage.steps.end; ++step) {
      Ledger::Entry& entry = ledger.Amend(passage.task, step);
      entry.context.fresh_share = fresh_share;
      FrameFit& fit = *entry.found;
      for (int camera = 0; camera < scene.trial().camera_count(); ++camera) {
        const std::optional<double> time = TimeOfView(scene, fit.match, camera);
        if (!time) continue;
        const Vec6 error = trajectory.InterpolationError(*time);
        entry.context.shared_covariance += error * error.transpose();
        ViewCost& view = fit.match.views[camera];
        view.gradient += view.hessian * *Drift(scene, trajectory, fit, camera);
        view.camera_from_bone = scene.cameras()[camera].camera_from_lab * trajectory.At(*time);
      }
      if (ledger.request().contact) continue;  // a trajectory knows nothing of the other bones' surfaces
      fit.lab_from_bone = trajectory.knot(step - passage.steps.first);
      entry.context.smoothed = trajectory.covariances()[step - passage.steps.first];
    }
  }
}

}  // namespace bonetrack
