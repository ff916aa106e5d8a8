#include "tracking/search/descent.h"

#include <algorithm>

#include "tracking/search/contact.h"

namespace bonetrack {
namespace {

// m' M m is about the square of how far a motion m moves the bone's shadows, in pixels.
Mat6 ShadowMetric(Scene& scene, const Placed& placed, int level) {
  const BoneShape& shape = scene.Shape(placed.bone);
  const Vec3 centroid = placed.lab_from_bone * shape.centroid;
  const Mat3 spread =
      placed.lab_from_bone.linear() * shape.spread * placed.lab_from_bone.linear().transpose();
  Mat6 metric = Mat6::Zero();
  metric.bottomRightCorner<3, 3>() = spread.trace() * Mat3::Identity() - spread;
  for (const Camera& camera : scene.trial().cameras) {
    const Vec3 ray = (centroid - camera.Source()).normalized();
    metric.topLeftCorner<3, 3>() +=
        (Mat3::Identity() - 0.995 * ray * ray.transpose()) / scene.trial().camera_count();
  }
  return metric / std::pow(scene.layout().Pixel(level), 2);
}

// The step that minimises the quadratic model, with stiff springs at the touches that it would close.
Vec6 SolveWithTouches(const Mat6& hessian, const Vec6& slope, std::span<const Touch> touches) {
  Vec6 step = -hessian.ldlt().solve(slope);
  const double stiffness = 100 * hessian.topLeftCorner<3, 3>().trace();
  for (int round = 0; round < 12 && !touches.empty(); ++round) {
    Mat6 stiffened = hessian;
    Vec6 pushed = slope;
    for (const Touch& touch : touches) {
      if (touch.gap + touch.direction.dot(step) >= 0) continue;
      stiffened += stiffness * touch.direction * touch.direction.transpose();
      pushed += stiffness * touch.gap * touch.direction;
    }
    const Vec6 next = -stiffened.ldlt().solve(pushed);
    if (next == step) break;
    step = next;
  }
  return step;
}

// Steps are never taken back: the cost's weights move with the bone, so its value is a poor judge of a small
// step.
class Stepper {
 public:
  // Returns the step, and its length in pixels.
  std::pair<Vec6, double> Next(const Match& match, const Mat6& metric, std::span<const Touch> touches) {
    const double curvature = (match.hessian.diagonal().array() / metric.diagonal().array()).mean();
    if (!(curvature > 0) || !match.slope.allFinite()) return {Vec6::Zero(), 0};
    const Mat6 hessian = Corrected(match.hessian + 1e-4 * curvature * metric, match.slope);
    Vec6 step = SolveWithTouches(hessian, match.slope, touches);
    const auto length = [&] { return std::sqrt(step.dot(metric * step)); };
    if (step.dot(metric * last_step_) < -0.5 * length() * last_length_)
      radius_ = std::min(radius_, 0.6 * last_length_);
    for (double damping = 0.01; length() > 1.5 * radius_ && damping < 3; damping *= 4) {
      step = SolveWithTouches(hessian + damping * curvature * metric, match.slope, touches);
    }
    if (!step.allFinite()) return {Vec6::Zero(), 0};
    step *= std::min(1.0, radius_ / std::max(length(), 1e-12));
    last_step_ = step;
    last_slope_ = match.slope;
    last_length_ = length();
    return {step, last_length_};
  }

 private:
  // One BFGS update gives the last step's direction the curvature that was measured along it.
  Mat6 Corrected(const Mat6& hessian, const Vec6& slope) const {
    if (last_length_ == 0) return hessian;
    const Vec6 expected = hessian * last_step_;
    const double model = last_step_.dot(expected);
    Vec6 change = slope - last_slope_;
    const double ratio = last_step_.dot(change) / model;
    if (!(model > 0)) return hessian;
    if (const double bounded = std::clamp(ratio, 0.25, 4.0); bounded != ratio)
      change = expected + (bounded - 1) / (ratio - 1) * (change - expected);
    return hessian - expected * expected.transpose() / model +
           change * change.transpose() / last_step_.dot(change);
  }

  double radius_ = 1.5;
  Vec6 last_step_ = Vec6::Zero();
  Vec6 last_slope_ = Vec6::Zero();
  double last_length_ = 0;
};

// Two bones that both move share the gap between them.
std::vector<Touch> TouchesOf(Scene& scene, const Probe& probe, std::span<const Placed> neighbours,
                             const Descent& descent) {
  std::vector<Placed> others(neighbours.begin(), neighbours.end());
  others.insert(others.end(), descent.obstacles.begin(), descent.obstacles.end());
  std::vector<Touch> touches = FindTouches(scene, probe, others, 3 * scene.layout().Pixel(probe.level));
  const auto moving = neighbours.subspan(descent.neighbours.size());
  for (Touch& touch : touches) {
    if (std::ranges::find(moving, touch.other_bone, &Placed::bone) != moving.end()) touch.gap /= 2;
  }
  return touches;
}

}  // namespace

void Descend(Scene& scene, int frame, std::span<Hypothesis> hypotheses, const Descent& descent,
             const std::stop_token& stop) {
  std::vector<Stepper> steppers(hypotheses.size());
  for (Hypothesis& hypothesis : hypotheses) {
    hypothesis.settled = false;
    hypothesis.match.cameras.resize(scene.trial().cameras.size());  // a stop may come before the first step
  }
  for (int round = 0; round < descent.most_steps && !stop.stop_requested(); ++round) {
    std::vector<Placed> neighbours(descent.neighbours.begin(), descent.neighbours.end());
    if (descent.together) neighbours.insert(neighbours.end(), hypotheses.begin(), hypotheses.end());
    std::vector<Probe> probes;
    std::vector<size_t> owners;
    for (size_t i = 0; i < hypotheses.size(); ++i) {
      if (hypotheses[i].settled && !descent.contact) continue;  // a bone may yet be pushed
      probes.push_back({hypotheses[i], scene.Level(hypotheses[i].bone, descent.stage), descent.by_likelihood,
                        false, descent.dry});
      owners.push_back(i);
    }
    std::vector<Match> matches = MatchGradients(scene, frame, probes, neighbours, true);
    for (size_t i = 0; i < probes.size(); ++i) {
      Hypothesis& hypothesis = hypotheses[owners[i]];
      hypothesis.match = std::move(matches[i]);
      const std::vector<Touch> touches =
          descent.contact ? TouchesOf(scene, probes[i], neighbours, descent) : std::vector<Touch>();
      const auto [step, pixels] = steppers[owners[i]].Next(
          hypothesis.match, ShadowMetric(scene, hypothesis, probes[i].level), touches);
      Pose& pose = hypothesis.lab_from_bone;
      pose = MotionAbout(pose * scene.Shape(hypothesis.bone).centroid, step.tail<3>(), step.head<3>()) * pose;
      hypothesis.settled = pixels < descent.tolerance;
    }
    if (std::ranges::all_of(hypotheses, &Hypothesis::settled)) return;
  }
}

void KeepBest(Scene& scene, std::vector<Hypothesis>& hypotheses, size_t count, Stage stage, double pixels) {
  std::vector<size_t> order(hypotheses.size());
  for (size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::ranges::sort(order, {},
                    [&](size_t i) { return std::tuple(hypotheses[i].bone, hypotheses[i].match.rank, i); });
  std::vector<Hypothesis> kept;
  size_t first = 0;  // of this bone's
  for (const size_t i : order) {
    Hypothesis& next = hypotheses[i];
    if (!kept.empty() && kept.back().bone != next.bone) first = kept.size();
    const BoneShape& shape = scene.Shape(next.bone);
    const double apart = pixels * scene.layout().Pixel(scene.Level(next.bone, stage));
    const auto own = std::span(kept).subspan(first);
    const auto same = std::ranges::find_if(own, [&](const Hypothesis& other) {
      return shape.Distance(other.lab_from_bone, next.lab_from_bone) < apart;
    });
    if (same != own.end()) {
      same->votes += next.votes;
    } else if (own.size() < count) {
      kept.push_back(std::move(next));
    }
  }
  hypotheses = std::move(kept);
}

}  // namespace bonetrack
