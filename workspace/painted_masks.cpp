#include "workspace/painted_masks.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "io/disk/files.h"
#include "io/images/mask_file.h"
#include "tracking/model/scene.h"

namespace bonetrack {
namespace {

constexpr uint8_t kPixelCounts = 255;

Image<uint8_t> WholeMask(const Trial& trial, const Document& document, int camera) {
  const Image<uint8_t>* mask = MaskInEffect(trial, document, camera);
  return mask != nullptr
             ? *mask
             : Image<uint8_t>(trial.cameras[camera].width, trial.cameras[camera].height, kPixelCounts);
}

// Returns whether any pixel changed.
bool PaintSegment(Image<uint8_t>& mask, const Vec2& from, const Vec2& to, double radius, uint8_t value) {
  const Eigen::Array2d size(mask.width, mask.height);
  const Eigen::Array2i first = (from.cwiseMin(to).array() - radius).ceil().max(0).min(size).cast<int>();
  const Eigen::Array2i end = (from.cwiseMax(to).array() + radius + 1).floor().max(0).min(size).cast<int>();
  const Vec2 along = to - from;
  bool changed = false;
  for (int y = first.y(); y < end.y(); ++y) {
    for (int x = first.x(); x < end.x(); ++x) {
      const Vec2 offset = Vec2(x, y) - from;
      const double share = along.isZero() ? 0 : std::clamp(offset.dot(along) / along.squaredNorm(), 0.0, 1.0);
      if ((offset - share * along).norm() <= radius) changed |= std::exchange(mask(x, y), value) != value;
    }
  }
  return changed;
}

}  // namespace

const Image<uint8_t>* MaskInEffect(const Trial& trial, const Document& document, int camera) {
  if (document.masks.at(camera)) return document.masks[camera].get();
  return trial.masks.empty() || trial.masks[camera].pixels.empty() ? nullptr : &trial.masks[camera];
}

PaintedMask Painted(const Trial& trial, const Document& document, int camera, const MaskStroke& stroke) {
  if (!(stroke.radius > 0) ||
      !std::ranges::all_of(stroke.points, [](const Vec2& point) { return point.allFinite(); }))
    throw Error("A brush needs a positive radius and finite places.");
  const auto mask = std::make_shared<Image<uint8_t>>(WholeMask(trial, document, camera));
  bool changed = false;
  for (size_t i = 0; i < stroke.points.size(); ++i)
    changed |= PaintSegment(*mask, stroke.points[i > 0 ? i - 1 : 0], stroke.points[i], stroke.radius,
                            stroke.erases ? kPixelCounts : 0);
  return changed ? mask : nullptr;
}

void UseMasks(Engine& engine, const Document& document) {
  for (int camera = 0; camera < engine.trial().camera_count(); ++camera) {
    const Image<uint8_t>* mask = MaskInEffect(engine.trial(), document, camera);
    engine.scene().SetMask(camera, mask != nullptr ? *mask : Image<uint8_t>());
  }
}

std::vector<std::filesystem::path> ExportMasks(const std::filesystem::path& folder, const Trial& trial,
                                               const Document& document) {
  std::vector<std::filesystem::path> paths;
  for (int camera = 0; camera < trial.camera_count(); ++camera) {
    const std::filesystem::path& path =
        paths.emplace_back(folder / fmt::format("{}_mask_camera{}.tif", trial.name, camera + 1));
    if (std::filesystem::exists(path)) KeepCopy(path);
    WriteMask(path, WholeMask(trial, document, camera));
  }
  return paths;
}

}  // namespace bonetrack
