#include "tracking/locate/survey.h"

#include <algorithm>
#include <map>

#include "core/parallel.h"
#include "tracking/locate/correlator.h"

namespace bonetrack {
namespace {

// A turn of the long axis moves a bone's shadow more than a roll about it, so it is sampled more finely.
std::vector<Mat3> Orientations(const BoneShape& shape, int count) {
  constexpr double kGolden = 0.6180339887498949;
  const Vec3 variances = (shape.axes.transpose() * shape.spread * shape.axes).diagonal();
  const double ratio =
      std::min(3.0, std::sqrt((variances[2] + variances[0]) / (variances[1] + variances[0])));
  const double angle = std::cbrt(8 * std::numbers::pi * std::numbers::pi / (count * ratio));
  const int rolls = static_cast<int>(std::ceil(Radians(360) / (angle * ratio)));
  const int directions = count / rolls;
  std::vector<Mat3> orientations;
  for (int i = 0; i < directions; ++i) {
    const Mat3 aim = RotationFromVector(Vec3(0, 0, Radians(360) * kGolden * i)) *
                     RotationFromVector(Vec3(0, std::acos(1 - (2 * i + 1.0) / directions), 0));
    for (int roll = 0; roll < rolls; ++roll) {
      const double turn = Radians(360) * (roll + std::fmod(i * std::numbers::sqrt2, 1)) / rolls;
      orientations.emplace_back(aim * RotationFromVector(Vec3(0, 0, turn)) * shape.axes.transpose());
    }
  }
  return orientations;
}

struct Viewpoint {
  Camera grid;
  Correlator correlator;
  std::optional<Vec2> click;
  Eigen::Matrix<double, 3, 4> projection = grid.intrinsics * grid.camera_from_lab.affine();
};

struct Sighting {
  float score = 0;
  int orientation = 0;
  Vec3 place;
};

// The highest pixels of the highest blocks, none next to a higher one.
std::vector<Vec2> Peaks(const FloatImage& scores, size_t count) {
  constexpr int kBlock = 4;
  const auto all = Eigen::ArrayXXf::Map(scores.pixels.data(), scores.width, scores.height);
  Eigen::ArrayXXf blocks(scores.width / kBlock, scores.height / kBlock);
  for (int y = 0; y < blocks.cols(); ++y) {
    for (int x = 0; x < blocks.rows(); ++x)
      blocks(x, y) = all.block<kBlock, kBlock>(x * kBlock, y * kBlock).maxCoeff();
  }
  std::vector<Vec2> peaks;
  for (size_t tries = 0; tries < 3 * count && peaks.size() < count && blocks.size() > 0; ++tries) {
    int x = 0, y = 0, u = 0, v = 0;
    if (blocks.maxCoeff(&x, &y) <= 0) break;
    blocks(x, y) = 0;
    all.block<kBlock, kBlock>(x * kBlock, y * kBlock).maxCoeff(&u, &v);
    const Vec2 peak(x * kBlock + u, y * kBlock + v);
    if (std::ranges::none_of(peaks, [&](const Vec2& other) { return (other - peak).norm() < kBlock; }))
      peaks.push_back(peak);
  }
  return peaks;
}

// Only positions that put the shadow over the click are kept.
void KeepUnderClick(const FloatImage& drr, const Eigen::Vector2i& anchor, const Vec2& click,
                    FloatImage& scores) {
  const Eigen::Vector2i offset = click.array().round().cast<int>().matrix() + anchor;
  const auto dark = [&](int u, int v) {
    return u >= 0 && v >= 0 && u < drr.width && v < drr.height && drr(u, v) > 0;
  };
  for (int y = 0; y < scores.height; ++y) {
    for (int x = 0; x < scores.width; ++x) {
      if (!dark(offset.x() - x, offset.y() - y)) scores(x, y) = -1;
    }
  }
}

// Follows each peak's ray to the depth at which the other views agree most.
std::vector<Sighting> Pair(std::span<const Viewpoint> views, std::span<const FloatImage> scores,
                           const Vec3& centre, double pixel) {
  constexpr size_t kPeaks = 4;
  std::vector<Sighting> sightings;
  for (size_t own = 0; own < views.size(); ++own) {
    const Camera& grid = views[own].grid;
    const int reach = views.size() == 1 ? 0
                                        : std::min(std::max(grid.width, grid.height),
                                                   static_cast<int>(0.8 * grid.Depth(centre) / pixel));
    for (const Vec2& peak : Peaks(scores[own], kPeaks)) {
      const Vec3 step = pixel * grid.RayDirection(peak);
      const Vec3 first = grid.Source() + (grid.Depth(centre) / pixel - reach) * step;
      Eigen::ArrayXf sums = Eigen::ArrayXf::Zero(2 * reach + 1);
      for (size_t other = 0; other < views.size(); ++other) {
        const Vec3 advance = views[other].projection.leftCols<3>() * step;
        Vec3 image = views[other].projection * first.homogeneous();
        for (int i = 0; i < sums.size(); ++i, image += advance) {
          const double x = image.x() / image.z() + 0.5;
          const double y = image.y() / image.z() + 0.5;
          const bool seen =
              image.z() > 0 && x >= 0 && y >= 0 && x < scores[other].width && y < scores[other].height;
          sums[i] += seen ? scores[other](static_cast<int>(x), static_cast<int>(y)) : -1;
        }
      }
      int best = 0;
      const float score = sums.maxCoeff(&best);
      sightings.push_back({.score = score, .place = first + best * step});
    }
  }
  return sightings;
}

// Look-alikes must not crowd out the truth, so each part of space and each direction gets a limited share.
std::vector<Pose> Shortlist(std::vector<Sighting> sightings, std::span<const Mat3> orientations,
                            const BoneShape& shape, double pixel, size_t count) {
  std::ranges::stable_sort(sightings, std::greater(), &Sighting::score);
  std::map<std::array<int, 6>, size_t> taken;
  std::vector<Pose> poses;
  for (const Sighting& sighting : sightings) {
    const Mat3& turn = orientations[sighting.orientation];
    const Eigen::Array3i cell = (sighting.place.array() / (0.6 * shape.size)).floor().cast<int>();
    const Eigen::Array3i aim = (1.5 * (turn * shape.axes.col(2)).array()).round().cast<int>();
    size_t& share = taken[{cell.x(), cell.y(), cell.z(), aim.x(), aim.y(), aim.z()}];
    if (share >= count / 40) continue;
    Pose pose(turn);
    pose.translation() = sighting.place - turn * shape.centroid;
    if (std::ranges::any_of(poses,
                            [&](const Pose& other) { return shape.Distance(pose, other) < 1.5 * pixel; }))
      continue;
    ++share;
    poses.push_back(pose);
    if (poses.size() == count) break;
  }
  return poses;
}

}  // namespace

std::vector<Vec3> SurveyCentres(Scene& scene, int frame, int bone) {
  // A bone's shadow is from an eighth of the detector's width to half as long again, and usually under half.
  constexpr double kLongestShare = 1.5;
  constexpr double kUsualShare = 0.45;
  constexpr double kShortestShare = 0.125;
  const Vec3 common = CommonCentre(scene.cameras());
  const double length = scene.Shape(bone).box.sizes().maxCoeff();
  std::vector<const Camera*> showing;
  for (int camera = 0; camera < scene.trial().camera_count(); ++camera) {
    if (scene.Shows(frame, camera)) showing.push_back(&scene.cameras()[camera]);
  }
  std::vector<Vec3> centres;
  if (showing.empty()) return centres;
  if (std::ranges::all_of(showing, [&](const Camera* camera) { return camera->Depth(common) > 2 * length; }))
    centres.push_back(common);
  if (scene.trial().camera_count() > 1) return centres;

  const Camera& camera = *showing.front();
  const double factor = scene.options().locate.depth_factor;
  const double filling = length * camera.intrinsics(0, 0) / camera.width;
  std::vector<double> depths;
  for (int i = 0; std::pow(factor, i) < kLongestShare / kShortestShare; ++i)
    depths.push_back(filling / kLongestShare * std::pow(factor, i));
  std::ranges::sort(depths, {},
                    [&](double depth) { return std::abs(std::log(depth * kUsualShare / filling)); });
  for (const double depth : depths) {
    if (depth > 2 * length)
      centres.emplace_back(camera.Source() +
                           depth * camera.RayDirection(Vec2(camera.width, camera.height) / 2));
  }
  return centres;
}

std::vector<Pose> Survey(Scene& scene, const SurveyRequest& request, const std::stop_token& stop) {
  const LocateOptions& options = scene.options().locate;
  const BoneShape& shape = scene.Shape(request.bone);
  const PyramidLayout& layout = scene.layout();
  const Vec3& centre = request.centre;
  const double pixel = options.survey_pixel_sizes * shape.size;
  std::vector<Viewpoint> views;
  for (int camera = 0; camera < scene.trial().camera_count(); ++camera) {
    if (!scene.Shows(request.frame, camera)) continue;
    // The pixel size need not be a level's: a finer level is binned by a whole number.
    const double factor = pixel / scene.Grid(camera, 0).PixelFootprint(centre);
    const int level = std::max(0, layout.NearestLevel(factor * layout.finest_pixel) - 2);
    const int shrink = std::max(1, static_cast<int>(std::lround(factor / (1 << level))));
    const PatchImage& image = layout.images[camera][level];
    const std::shared_ptr<const FrameImage> frame = scene.ImageAt(request.frame, camera);
    Viewpoint& view =
        views.emplace_back(scene.Grid(camera, level).Binned(shrink),
                           Correlator(image, frame->pyramid.words.data() + image.offset, shrink));
    view.grid.warp.reset();  // far below these pixels
    if (camera < std::ssize(request.clicks) && request.clicks[camera])
      view.click = (request.clicks[camera]->array() + 0.5) / ((layout.bins[camera] << level) * shrink) - 0.5;
  }
  if (views.empty()) return {};

  const std::vector<Mat3> orientations = Orientations(shape, options.orientations);
  const LevelVolume& model = scene.Model(request.bone).AtLevel(layout.NearestLevel(0.8 * pixel));
  std::vector<std::vector<Sighting>> sightings(orientations.size());
  DrrBatch& drrs = scene.batch().drrs();
  for (int first = 0, end = 0; first < std::ssize(orientations) && !stop.stop_requested(); first = end) {
    drrs.Clear();
    for (; end < std::ssize(orientations) && !drrs.Full(); ++end) {
      Pose pose(orientations[end]);
      pose.translation() = centre - pose.linear() * shape.centroid;
      for (const Viewpoint& view : views) {
        const Eigen::AlignedBox2d shadow = model.volume.Shadow(view.grid, pose);
        const Eigen::Array2i corner = shadow.min().array().floor().cast<int>() - 1;
        const Eigen::Array2i size = shadow.sizes().array().cast<int>() + 5;
        drrs.Add(model.volume, model.rays, view.grid, pose, {corner.x(), corner.y(), size.x(), size.y()});
      }
    }
    drrs.Render();
    const std::vector<FloatImage> images = drrs.Download();
    ParallelFor(end - first, [&](int i) {
      thread_local std::vector<FloatImage> scores;
      scores.resize(views.size());
      for (size_t v = 0; v < views.size(); ++v) {
        const size_t index = i * views.size() + v;
        const Window& window = drrs.views()[index].window;
        const Eigen::Vector2i anchor =
            (views[v].grid.Project(centre) - Vec2(window.x, window.y)).array().round().cast<int>();
        views[v].correlator.Correlate(images[index], anchor.x(), anchor.y(), scores[v]);
        if (views[v].click) KeepUnderClick(images[index], anchor, *views[v].click, scores[v]);
      }
      sightings[first + i] = Pair(views, scores, centre, pixel);
      for (Sighting& sighting : sightings[first + i]) sighting.orientation = first + i;
    });
  }
  std::vector<Sighting> all;
  for (const std::vector<Sighting>& some : sightings) all.insert(all.end(), some.begin(), some.end());
  return Shortlist(std::move(all), orientations, shape, pixel, options.shortlist);
}

}  // namespace bonetrack
