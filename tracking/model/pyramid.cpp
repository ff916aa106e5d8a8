#include "tracking/model/pyramid.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>

namespace bonetrack {
namespace {

using Plane = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Flags = Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr float kWordsPerUnit = 16000;

template <typename Pixel>
Plane BinPixels(const Pixel* pixels, int width, int height, int bin) {
  Plane binned(height / bin, width / bin);
  Eigen::ArrayXf sums(width);
  const float scale = 1.0F / static_cast<float>(bin * bin);
  for (int y = 0; y < binned.rows(); ++y) {
    float* sum = sums.data();
    sums.setZero();
    for (int i = 0; i < bin; ++i) {
      const Pixel* row = pixels + static_cast<size_t>(y * bin + i) * width;
      for (int x = 0; x < width; ++x) sum[x] += static_cast<float>(row[x]);
    }
    float* to = &binned(y, 0);
    if (const ptrdiff_t count = binned.cols(); bin == 2) {  // the usual case, in a form that is vectorised
      for (ptrdiff_t x = 0; x < count; ++x) to[x] = (sum[2 * x] + sum[2 * x + 1]) * scale;
    } else {
      for (ptrdiff_t x = 0; x < count; ++x)
        to[x] = std::accumulate(sum + x * bin, sum + (x + 1) * bin, 0.0F) * scale;
    }
  }
  return binned;
}

Plane BinPlane(const Plane& plane, int bin) {
  return BinPixels(plane.data(), static_cast<int>(plane.cols()), static_cast<int>(plane.rows()), bin);
}

constexpr float kCeiling = 1.5F;  // of the brightest block; only hot pixels are brighter

// A table of the logarithm is several times faster, and its steps are 40 times finer than 8 bits.
Plane Attenuation(const Plane& brightness, float brightest, float floor) {
  constexpr float kSteps = 10240;  // up to the brightest
  constexpr int kLast = static_cast<int>(kCeiling * kSteps);
  const Eigen::ArrayXf table =
      (std::log(kCeiling + floor) - (Eigen::ArrayXf::LinSpaced(kLast + 1, 0, kCeiling) + floor).log())
          .max(0.0F)
          .min(65000 / kWordsPerUnit);
  return brightness.unaryExpr([entries = table.data(), scale = kSteps / brightest](float value) {
    return entries[static_cast<int>(std::min(value * scale + 0.5F, kCeiling * kSteps))];
  });
}

// Dark cells that reach the image's edge along both their row and their column. The field is convex, so a
// dark implant that touches its rim is not taken for the outside.
Flags OutsideField(const Flags& dark) {
  const auto from_ends = [](const Flags& flags) {
    Flags reached = Flags::Zero(flags.rows(), flags.cols());
    for (Eigen::Index y = 0; y < flags.rows(); ++y) {
      for (Eigen::Index x = 0; x < flags.cols() && flags(y, x); ++x) reached(y, x) = true;
      for (Eigen::Index x = flags.cols() - 1; x >= 0 && flags(y, x); --x) reached(y, x) = true;
    }
    return reached;
  };
  return from_ends(dark) && from_ends(dark.transpose()).transpose();
}

Flags Grown(Flags flags, int steps) {
  const Eigen::Index rows = flags.rows() - 1;
  const Eigen::Index columns = flags.cols() - 1;
  for (int step = 0; step < steps; ++step) {
    const Flags old = flags;
    flags.topRows(rows) = flags.topRows(rows) || old.bottomRows(rows);
    flags.bottomRows(rows) = flags.bottomRows(rows) || old.topRows(rows);
    flags.leftCols(columns) = flags.leftCols(columns) || old.rightCols(columns);
    flags.rightCols(columns) = flags.rightCols(columns) || old.leftCols(columns);
  }
  return flags;
}

// Sets pixels without data to NaN, which then spreads through the binning and the blur.
void MarkOutside(Plane& attenuation, const Plane& brightness, float brightest, const ImageOptions& options) {
  constexpr int kCellsAcross = 200;
  constexpr int kRimCells = 3;    // the field fades in over about so many
  constexpr int kGlowCells = 12;  // and lights up so many outside it
  const int cell =
      std::max(1, static_cast<int>(std::min(brightness.rows(), brightness.cols())) / kCellsAcross);
  const Plane cells = BinPlane(brightness, cell);
  const Flags dark = OutsideField(cells < static_cast<float>(options.outside_most_share) * brightest);
  if (!dark.any()) return;
  const float black = cells.minCoeff() + static_cast<float>(options.outside_above_black_share) * brightest;
  const Flags missing = Grown(dark && Grown(OutsideField(dark && cells < black), kGlowCells), kRimCells);
  for (Eigen::Index y = 0; y < attenuation.rows(); ++y) {
    const Eigen::Index row = std::min(y / cell, missing.rows() - 1);
    for (Eigen::Index column = 0; column < missing.cols(); ++column) {
      if (!missing(row, column)) continue;
      const Eigen::Index end = column + 1 == missing.cols() ? attenuation.cols() : (column + 1) * cell;
      std::fill(&attenuation(y, 0) + column * cell, &attenuation(y, 0) + end, NAN);
    }
  }
}

void StoreBlurred(const Plane& plane, const PatchImage& image, uint16_t* words) {
  constexpr float kSide = 0.166F;  // a Gaussian of 0.6 pixels
  const Eigen::Index width = plane.cols();
  Eigen::ArrayXf line(width + 2);
  Eigen::ArrayXf blurred(width);
  for (int y = 0; y < plane.rows(); ++y) {
    line.segment(1, width) =
        kSide * (plane.row(std::max(y - 1, 0)) + plane.row(std::min<Eigen::Index>(y + 1, plane.rows() - 1))) +
        (1 - 2 * kSide) * plane.row(y);
    line[0] = line[1];
    line[width + 1] = line[width];
    blurred = (kSide * (line.head(width) + line.tail(width)) + (1 - 2 * kSide) * line.segment(1, width)) *
                  kWordsPerUnit +
              1.5F;
    uint16_t* to = words + image.Index(0, y);
    float* from = blurred.data();
    for (Eigen::Index x = 0; x < width; ++x) from[x] = from[x] > 0 ? from[x] : 0;  // NaN too
    for (Eigen::Index x = 0; x < width; ++x) to[x] = static_cast<uint16_t>(static_cast<int>(from[x]));
  }
}

// Where the detector is saturated, a bone's edges are missing. The rim of such a region stays: it may be the
// outline of a bone in air.
void DropSaturated(const Plane& attenuation, float saturated, int rim_pixels, const PatchImage& image,
                   uint16_t* words) {
  Flags kept(attenuation.rows(), attenuation.cols());
  std::transform(attenuation.data(), attenuation.data() + attenuation.size(), kept.data(),
                 [saturated](float value) { return !(value <= saturated); });
  kept = Grown(std::move(kept), rim_pixels);
  for (int y = 0; y < kept.rows(); ++y) {
    uint16_t* row = words + image.Index(0, y);
    const auto* keep = reinterpret_cast<const uint8_t*>(&kept(y, 0));
    std::transform(row, row + kept.cols(), keep, row,
                   [](uint16_t word, uint8_t flag) { return static_cast<uint16_t>(word * flag); });
  }
}

// Of the differences between neighbours in a row: their mean square, and the mean product of one and the
// next.
std::pair<double, double> DifferenceMoments(const Plane& plane) {
  double square = 0;
  double product = 0;
  double count = 1e-9;
  for (Eigen::Index y = 0; y < plane.rows(); ++y) {
    for (Eigen::Index x = 2; x < plane.cols(); ++x) {
      const double before = plane(y, x - 1) - plane(y, x - 2);
      const double after = plane(y, x) - plane(y, x - 1);
      if (std::isnan(before + after)) continue;
      square += after * after;
      product += before * after;
      ++count;
    }
  }
  return {square / count, product / count};
}

// Structure makes neighbouring differences alike; pure noise makes them opposite, with a correlation of -1/2.
// So do thin wires, but binning leaves half of their square, and only a quarter of the noise's.
bool ShowsNothing(const Plane& plane) {
  constexpr double kNoiseCorrelation = -0.3;
  constexpr double kNoiseLeftShare = 0.4;
  const auto [square, product] = DifferenceMoments(plane);
  return square < 1e-9 || (product < kNoiseCorrelation * square &&
                           DifferenceMoments(BinPlane(plane, 2)).first < kNoiseLeftShare * square);
}

}  // namespace

PyramidLayout::PyramidLayout(const Trial& trial) {
  constexpr int kLeastFinestSide = 400;
  constexpr int kLeastSide = 48;
  double voxel = std::numeric_limits<double>::max();
  double length = 0;
  for (const Bone& bone : trial.bones) {
    const Volume& volume = bone.volume;
    voxel = std::min(voxel, std::cbrt(volume.voxel_size.prod()));
    length = std::max(
        length, Vec3(volume.columns, volume.rows, volume.pages).cwiseProduct(volume.voxel_size).maxCoeff());
  }
  const Vec3 centre = CommonCentre(trial.cameras);
  int levels = 1;
  for (const Camera& camera : trial.cameras) {
    const int side = std::min(camera.width, camera.height);
    // Where the calibration does not say where the bones are, take the field to be a few bones wide.
    const double footprint =
        camera.Depth(centre) > length ? camera.PixelFootprint(centre) : 3 * length / side;
    int bin = 1;
    while (2 * bin * footprint < 1.05 * voxel && side / (2 * bin) >= kLeastFinestSide) bin *= 2;
    bins.push_back(bin);
    finest_pixel += bin * footprint / trial.camera_count();
    levels = std::max(levels, 1 + static_cast<int>(std::log2(std::max(1, side / bin / kLeastSide))));
  }
  for (int index = 0; index < trial.camera_count(); ++index) {
    images.emplace_back();
    int& offset = words.emplace_back();
    for (int level = 0; level < levels; ++level) {
      offset += images.back().emplace_back(trial.cameras[index].Binned(bins[index] << level), offset).words();
    }
  }
}

int PyramidLayout::NearestLevel(double pixel) const {
  return static_cast<int>(std::clamp(std::round(std::log2(pixel / finest_pixel)), 0.0, level_count() - 1.0));
}

Pyramid BuildPyramid(const Radiograph& image, const Image<uint8_t>& mask, const PyramidLayout& layout,
                     int camera, const ImageOptions& options) {
  constexpr int kBlock = 8;  // the scale comes from blocks, so that a hot pixel does not set it

  const std::vector<PatchImage>& levels = layout.images[camera];
  const int bin = layout.bins[camera];
  Pyramid pyramid = {.words = std::vector<uint16_t>(layout.words[camera])};
  const Plane brightness = BinPixels(image.pixels.data(), image.width, image.height, bin);
  const float brightest = std::max(BinPlane(brightness, kBlock).maxCoeff(), 1.0F);
  const auto floor = static_cast<float>(options.brightness_floor_share);
  Plane attenuation = Attenuation(brightness, brightest, floor);
  // Noise never leaves so many pixels at one value.
  constexpr double kLeastSaturatedShare = 0.002;
  const bool saturates =
      static_cast<double>(std::count(brightness.data(), brightness.data() + brightness.size(), brightest)) >
      kLeastSaturatedShare * static_cast<double>(brightness.size());
  const float saturated = std::log((kCeiling + floor) / (1 + floor)) + 1 / kWordsPerUnit;
  MarkOutside(attenuation, brightness, brightest, options);
  for (int y = 0; y < mask.height / bin * bin; ++y) {
    const uint8_t* end = mask.Row(y) + mask.width / bin * bin;
    for (const uint8_t* at = mask.Row(y); (at = std::find(at, end, 0)) != end; ++at)
      attenuation(y / bin, (at - mask.Row(y)) / bin) = NAN;
  }
  for (const PatchImage& level : levels) {
    if (attenuation.size() == 0) break;
    StoreBlurred(attenuation, level, pyramid.words.data());
    if (saturates)
      DropSaturated(attenuation, saturated, options.saturated_rim_pixels, level, pyramid.words.data());
    if (&level == &levels.back()) pyramid.blank = ShowsNothing(attenuation);
    attenuation = BinPlane(attenuation, 2);
  }
  const auto coarsest = std::as_bytes(std::span(pyramid.words).subspan(levels.back().offset));
  pyramid.digest =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(coarsest.data()), coarsest.size()});
  return pyramid;
}

}  // namespace bonetrack
