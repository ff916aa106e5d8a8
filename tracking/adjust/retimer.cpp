#include "tracking/adjust/retimer.h"

#include "tracking/adjust/motion_fit.h"
#include "tracking/quality/uncertainty.h"

namespace bonetrack {
namespace {

constexpr int kPointsPerBone = 3;  // its middle, and towards each end

// The leader's poses a few steps to either side: before its first, they are extrapolated.
std::vector<Pose> PosesAbout(const std::map<int, Pose>& leader, int step, int reach, const Vec3& pivot) {
  std::vector<Pose> poses;
  const auto own = leader.find(step);
  for (int ahead = 0; own != leader.end() && ahead <= reach && leader.contains(step + ahead); ++ahead) {
    poses.push_back(leader.at(step + ahead));
    if (ahead > 0) poses.push_back(Interpolate(own->second, leader.at(step + 1), -ahead, pivot));
  }
  return poses;
}

}  // namespace

bool ViewsAtOdds(const Ledger& ledger, const StepRange& steps) {
  constexpr double kLeastShare = 0.1;  // of the fits: the last few frames of a stretch
  Scene& scene = ledger.scene();
  int fits = 0;
  int torn = 0;
  for (int task = 0; task < ledger.task_count(); ++task) {
    for (int step = steps.first; step < steps.end; ++step) {
      const FrameFit* fit = ledger.Held(task, step);
      if (fit == nullptr) continue;
      ++fits;
      const double limit = scene.options().adjust.views_apart_pixels * scene.Pixel(fit->bone, Stage::kFine);
      if (!ledger.Recognised(task, step) || PoorCamera(scene, fit->match, {}) ||
          ViewsApart(scene, *fit, fit->match) > limit)
        ++torn;
    }
  }
  return torn > kLeastShare * fits;
}

std::vector<Pose> Retimer::FreshStarts(int task, int step, const Poses& leader) const {
  const FrameFit* joint = ledger_.Held(task, step);
  if (joint == nullptr) return {};
  Scene& scene = ledger_.scene();
  std::vector<Pose> poses;
  if (leader.contains(task)) {
    poses = PosesAbout(leader.at(task), step, scene.options().adjust.most_delay_frames,
                       scene.Shape(joint->bone).centroid);
  }
  poses.push_back(joint->lab_from_bone);
  if (const std::optional<Pose>& given = ledger_.request().bones[task].starts[joint->frame])
    poses.push_back(*given);
  return poses;
}

Retimer::Poses Retimer::FollowCamera(int camera, const StepRange& steps, const Poses& leader,
                                     const std::stop_token& stop) {
  Scene& scene = ledger_.scene();
  Poses poses;  // by task
  std::map<int, double> costs;
  for (int step = steps.first; step < steps.end && !stop.stop_requested(); ++step) {
    const int frame = ledger_.frames()[step];
    if (!ledger_.Load(step, 1) || !scene.Shows(frame, camera)) continue;
    std::vector<int> tasks;
    std::vector<BoneStarts> starts;
    for (int task = 0; task < ledger_.task_count(); ++task) {
      BoneStarts own = {.bone = ledger_.request().bones[task].bone};
      const std::map<int, Pose>& past = poses[task];
      if (!past.empty() && past.rbegin()->first + 2 >= step) {
        const auto& [last, pose] = *past.rbegin();
        own.poses = {past.contains(last - 1) ? Interpolate(past.at(last - 1), pose, 1 + step - last,
                                                           scene.Shape(own.bone).centroid)
                                             : pose};
        own.usual_cost = costs[task];
        own.spare_poses = FreshStarts(task, step, leader);
      } else {
        own.poses = FreshStarts(task, step, leader);
      }
      if (own.poses.empty()) continue;
      tasks.push_back(task);
      starts.push_back(std::move(own));
    }
    const ImageId image = {camera, *scene.rig().ImageAt(frame, camera)};
    const Rig::OnlyCamera only(scene.rig(), camera);
    const std::vector<FrameFit> fits =
        FitFrame(scene, starts, {.frame = frame, .seed = ledger_.request().seed}, stop);
    for (size_t i = 0; i < fits.size() && !stop.stop_requested(); ++i) {
      if (!(fits[i].middle_correlation >
            scene.options().sequence.collapse_share * scene.options().search.chance_correlation))
        continue;
      poses[tasks[i]][step] = fits[i].lab_from_bone;
      costs[tasks[i]] = fits[i].coarse_cost;
      camera_from_bone_[image][tasks[i]] = scene.cameras()[camera].camera_from_lab * fits[i].lab_from_bone;
    }
  }
  return poses;
}

void Retimer::FollowEachCamera(const StepRange& steps, const std::stop_token& stop) {
  const Poses leader = FollowCamera(0, steps, {}, stop);
  for (int camera = 1; camera < ledger_.scene().trial().camera_count(); ++camera)
    FollowCamera(camera, steps, leader, stop);
}

ArcsByImage Retimer::Arcs(int camera, int other_camera) const {
  Scene& scene = ledger_.scene();
  // Both cameras of a pair must measure about one axis, in one sense.
  const Vec3 origin = scene.cameras()[0].Source();
  const Vec3 axis = (scene.cameras()[std::max(camera, other_camera)].Source() - origin).normalized();
  const Vec3 normal = axis.cross(CommonCentre(scene.cameras()) - origin);
  const Vec3 outward = normal.cross(axis);
  ArcsByImage arcs;
  const auto add = [&](int image, int task, const Pose& lab_from_bone) {
    const BoneShape& shape = scene.Shape(ledger_.request().bones[task].bone);
    const Vec3 arm = std::sqrt(shape.axes.col(2).dot(shape.spread * shape.axes.col(2))) * shape.axes.col(2);
    Eigen::ArrayXd& row =
        arcs.try_emplace(image,
                         Eigen::ArrayXd::Constant(Eigen::Index{kPointsPerBone} * ledger_.task_count(), NAN))
            .first->second;
    for (int i = 0; i < kPointsPerBone; ++i) {
      const Vec3 point = lab_from_bone * (shape.centroid + (i - 1) * arm) - origin;
      row[kPointsPerBone * task + i] = normal.norm() * std::atan2(normal.dot(point), outward.dot(point));
    }
  };
  for (int task = 0; task < ledger_.task_count(); ++task) {
    for (int step = 0; step < ledger_.step_count(); ++step) {
      const FrameFit* fit = ledger_.Held(task, step);
      if (fit == nullptr || fit->match.views[camera].seen < scene.options().quality.least_seen_share)
        continue;
      const ViewCost& view = fit->match.views[camera];
      add(view.image, task,
          Moved(MeasuredPose(scene, fit->match, camera), scene.Shape(fit->bone).centroid, OwnStep(view)));
    }
  }
  for (const auto& [id, poses] : camera_from_bone_) {
    for (const auto& [task, pose] : poses) {
      if (id.camera == camera) add(id.image, task, scene.cameras()[camera].camera_from_lab.inverse() * pose);
    }
  }
  for (const int image : scene.rig().corrections()[camera].repeated_images) arcs.erase(image);
  return arcs;
}

std::optional<Timing> Retimer::Scan(int camera) const {
  Scene& scene = ledger_.scene();
  const double first_delay = scene.rig().corrections().front().delay_frames;
  CameraCorrection current = scene.rig().corrections()[camera];
  current.delay_frames -= first_delay;
  const AdjustOptions& options = scene.options().adjust;
  std::optional<Timing> timing =
      ScanTiming({.reference = Arcs(0, camera),
                  .own = Arcs(camera, 0),
                  .current = current,
                  .tolerance = options.views_apart_pixels *
                               scene.Pixel(ledger_.request().bones.front().bone, Stage::kFine),
                  .most_delay_frames = options.most_delay_frames});
  if (timing) timing->delay_frames += first_delay;
  return timing;
}

}  // namespace bonetrack
