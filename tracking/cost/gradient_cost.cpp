#include "tracking/cost/gradient_cost.h"

#include <algorithm>
#include <map>

namespace bonetrack {
namespace {

constexpr double kSamePlace = 0.3;  // bones that share more than this are not added to each other

Mat6 Unpacked(const std::array<float, 21>& triangle) {
  Mat6 matrix;
  for (int row = 0, i = 0; row < 6; ++row) {
    for (int column = 0; column <= row; ++column, ++i)
      matrix(row, column) = matrix(column, row) = triangle[i];
  }
  return matrix;
}

bool Meet(const Window& a, const Window& b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

// The bone goes on past a cut end, so the DRR has an edge there that the radiograph lacks.
void AddCutEndMasks(const BoneShape& shape, const Pose& lab_from_bone, const Camera& camera,
                    std::vector<Ellipse>& masks) {
  const Pose camera_from_bone = camera.camera_from_lab * lab_from_bone;
  for (const CutEnd& end : shape.cut_ends) {
    const Vec3 centre = camera.intrinsics * (camera_from_bone * end.centre);
    const Vec2 pixel = centre.hnormalized();
    const Eigen::Matrix<double, 2, 3> project =
        (camera.intrinsics.topRows<2>() - pixel * camera.intrinsics.row(2)) * camera_from_bone.linear() /
        centre.z();
    // A disc's radius is twice its points' deviation. Its shadow is blurred by a voxel and a few pixels.
    const Mat3 extent = 4 * end.spread + shape.voxel * shape.voxel * Mat3::Identity();
    const Eigen::Matrix2f form =
        (project * extent * project.transpose() + 9 * Eigen::Matrix2d::Identity()).inverse().cast<float>();
    masks.push_back(
        {static_cast<float>(pixel.x()), static_cast<float>(pixel.y()), form(0, 0), form(0, 1), form(1, 1)});
  }
}

// Fills the scene's batch with probes, runs it, and adds the totals to their matches.
class Matcher {
 public:
  Matcher(Scene& scene, std::span<const Placed> neighbours) : scene_(scene), neighbours_(neighbours) {
    scene.batch().Clear();
  }

  void Add(const Probe& probe, Match& match) {
    const std::vector<int> chosen = probe.alone ? std::vector<int>() : ChooseNeighbours(probe);
    const LevelVolume& model = scene_.AtLevel(probe.bone, probe.level, probe.dry);
    for (int camera = 0; camera < scene_.trial().camera_count(); ++camera) {
      if (!scene_.Shows(camera)) continue;
      const Camera& grid = scene_.layout().images[camera][probe.level].camera;
      const Eigen::AlignedBox2d shadow = model.volume.Shadow(grid, probe.lab_from_bone);
      // A view is composed in place, so a probe that is alone cannot share one.
      const int view =
          probe.alone ? Render(probe, probe, camera, shadow) : ViewOf(probe, probe, camera, shadow);
      if (view < 0) continue;
      // Derivatives come about the volume's centre, where its depth moment is taken.
      const Vec3 centre = probe.lab_from_bone * model.volume.centre();
      jobs_.push_back({&probe, &match, camera, view, ShareOnDetector(shadow, grid), centre, chosen});
    }
  }

  void Run(const Memory& images, bool slopes) {
    for (const Job& job : jobs_) Link(job);
    const std::vector<GradientTotals> totals = scene_.batch().Run(images, slopes);
    for (size_t i = 0; i < jobs_.size(); ++i) Collect(jobs_[i], totals[i], slopes);
    jobs_.clear();
    neighbour_views_.clear();
    scene_.batch().Clear();
  }

 private:
  struct Job {
    const Probe* probe;
    Match* match;
    int camera;
    int view;
    double on_detector;
    Vec3 centre;
    std::vector<int> neighbours;
  };

  bool Coincide(const Placed& a, const Placed& b) const {
    return a.bone == b.bone ||
           scene_.OverlapOf(a.bone, a.lab_from_bone, b.bone, b.lab_from_bone).share > kSamePlace;
  }

  // Matter that two volumes hold is counted once.
  std::vector<int> ChooseNeighbours(const Probe& probe) {
    if (doubled_.size() != neighbours_.size()) {
      for (const Placed& a : neighbours_) {
        doubled_.push_back(std::ranges::any_of(neighbours_, [&](const Placed& b) {
          return std::pair(scene_.Shape(b.bone).size, b.bone) >
                     std::pair(scene_.Shape(a.bone).size, a.bone) &&
                 Coincide(a, b);
        }));
      }
    }
    std::vector<int> chosen;
    for (size_t i = 0; i < neighbours_.size(); ++i) {
      if (!doubled_[i] && !Coincide(probe, neighbours_[i])) chosen.push_back(static_cast<int>(i));
    }
    return chosen;
  }

  // At the level of `like`.
  int Render(const Placed& placed, const Probe& like, int camera, const Eigen::AlignedBox2d& shadow) {
    const LevelVolume& model = scene_.AtLevel(placed.bone, like.level, like.dry);
    return scene_.batch().AddView(model.volume, model.rays, scene_.layout().images[camera][like.level],
                                  placed.lab_from_bone, shadow);
  }

  // A bone that is both a probe and a neighbour is rendered once.
  int ViewOf(const Placed& placed, const Probe& like, int camera, const Eigen::AlignedBox2d& shadow) {
    const auto same = std::ranges::find_if(neighbours_, [&](const Placed& other) {
      return other.bone == placed.bone && other.lab_from_bone.matrix() == placed.lab_from_bone.matrix();
    });
    const std::array key = {placed.bone, like.level, camera};
    if (same != neighbours_.end() && neighbour_views_.contains(key)) return neighbour_views_[key];
    const int view = Render(placed, like, camera, shadow);
    if (same != neighbours_.end()) neighbour_views_[key] = view;
    return view;
  }

  void Link(const Job& job) {
    const Probe& probe = *job.probe;
    const Camera& grid = scene_.layout().images[job.camera][probe.level].camera;
    const Window window = scene_.batch().drrs().views()[job.view].window;
    links_.clear();
    masks_.clear();
    AddCutEndMasks(scene_.Shape(probe.bone), probe.lab_from_bone, grid, masks_);
    for (const int index : job.neighbours) {
      const Placed& other = neighbours_[index];
      const Bone& bone = scene_.trial().bones[other.bone];
      if (!bone.implant && !AddUp(bone, scene_.trial().bones[probe.bone])) continue;
      const Eigen::AlignedBox2d shadow =
          scene_.AtLevel(other.bone, probe.level, probe.dry).volume.Shadow(grid, other.lab_from_bone);
      if (!Meet(window, WindowRound(shadow, grid, 1))) continue;
      const int view = ViewOf(other, probe, job.camera, shadow);
      if (view < 0) continue;
      links_.push_back({view, bone.implant ? 1 : 0});
      AddCutEndMasks(scene_.Shape(other.bone), other.lab_from_bone, grid, masks_);
    }
    scene_.batch().Score(job.view, grid, job.centre, links_, masks_, probe.by_likelihood);
  }

  void Collect(const Job& job, const GradientTotals& totals, bool slopes) const {
    if (!(totals.weight > 1e-6F && totals.all > 0 && std::isfinite(totals.match))) return;
    CameraMatch& camera = job.match->cameras[job.camera];
    camera = {1 - totals.match / totals.weight,
              std::pow(std::max(0.0, 1.0 * totals.gain), 2) /
                  (1e-30 + 1.0 * totals.gain_weight * totals.gain_square),
              job.on_detector * totals.seen / totals.all};
    if (!slopes) return;
    camera.strain = totals.agree > 0 ? totals.strain / totals.agree : 1;
    const Mat3 rotation = scene_.trial().cameras[job.camera].camera_from_lab.linear();
    const Vec3 arm = job.centre - job.probe->lab_from_bone * scene_.Shape(job.probe->bone).centroid;
    Mat6 from_lab = Mat6::Zero();
    from_lab.topLeftCorner<3, 3>() = from_lab.bottomRightCorner<3, 3>() = rotation;
    for (int axis = 0; axis < 3; ++axis)
      from_lab.block<3, 1>(0, 3 + axis) = rotation * Vec3::Unit(axis).cross(arm);
    const double scale = job.probe->by_likelihood ? 1 : camera.seen / totals.weight;
    job.match->slope +=
        scale * from_lab.transpose() * Eigen::Matrix<float, 6, 1>(totals.slope.data()).cast<double>();
    job.match->hessian += scale * from_lab.transpose() * Unpacked(totals.hessian) * from_lab;
    job.match->scatter += scale * scale * from_lab.transpose() * Unpacked(totals.scatter) * from_lab;
  }

  Scene& scene_;
  std::span<const Placed> neighbours_;
  std::vector<bool> doubled_;  // per neighbour: a larger one holds the same matter
  std::vector<Job> jobs_;
  std::map<std::array<int, 3>, int> neighbour_views_;  // by bone, level and camera
  std::vector<bonetrack::Link> links_;
  std::vector<Ellipse> masks_;
};

}  // namespace

double ShareOnDetector(const Eigen::AlignedBox2d& shadow, const Camera& camera) {
  const auto inside = shadow.intersection({Vec2(-0.5, -0.5), Vec2(camera.width - 0.5, camera.height - 0.5)});
  return inside.isEmpty() || !(shadow.volume() > 0) ? 0 : inside.volume() / shadow.volume();
}

std::vector<Match> MatchGradients(Scene& scene, int frame, std::span<const Probe> probes,
                                  std::span<const Placed> neighbours, bool slopes) {
  if (probes.empty()) return {};
  const Memory& images = scene.Pyramids(frame);
  const int cameras = scene.trial().camera_count();
  std::vector<Match> matches(probes.size(), {.cameras = std::vector<CameraMatch>(cameras)});
  Matcher matcher(scene, neighbours);
  for (size_t i = 0; i < probes.size(); ++i) {
    matcher.Add(probes[i], matches[i]);
    if (scene.batch().drrs().Full() || i + 1 == probes.size()) matcher.Run(images, slopes);
  }
  for (Match& match : matches) {
    double sum = 0;
    int count = 0;
    for (int camera = 0; camera < cameras; ++camera) {
      sum += scene.Shows(camera) ? match.cameras[camera].Whole() : 0;
      count += scene.Shows(camera) ? 1 : 0;
    }
    match.rank = count > 0 ? sum / count : 1;
  }
  return matches;
}

void WarmUp(Scene& scene, int bone) {
  const int level = scene.Level(bone, Stage::kCoarse);
  const LevelVolume& model = scene.AtLevel(bone, level);
  const PatchImage& image = scene.layout().images.front()[level];
  const Pose pose = scene.InFrontOfCamera(bone);
  Memory blank;
  scene.device()->Upload(blank, std::vector<uint16_t>(image.offset + image.words()));
  for (const bool slopes : {false, true}) {
    scene.batch().Clear();
    const int view =
        scene.batch().AddView(model.volume, model.rays, image, pose, model.volume.Shadow(image.camera, pose));
    if (view >= 0) scene.batch().Score(view, image.camera, pose * model.volume.centre(), {}, {}, false);
    scene.batch().Run(blank, slopes);
  }
}

}  // namespace bonetrack
