#include "gpu/gradient_batch.h"

#include <cstring>

namespace bonetrack {
namespace {

constexpr Kernel kCompose = {"gradient", "compose"};
constexpr Kernel kPatchValues = {"gradient", "patch_values", {32, 2, 1}};
constexpr Kernel kPatchSlopes = {"gradient", "patch_slopes", {32, 2, 1}};
constexpr Kernel kPatchTerms = {"gradient", "patch_terms", {32, 1, 1}};
constexpr Kernel kViewTotals = {"gradient", "view_totals", {64, 1, 1}};

// As in kernels/gradient.cl.
constexpr int kValueSums = 14;
constexpr int kAllSums = 59;
constexpr int kValueTerms = 7;
constexpr int kAllTerms = sizeof(GradientTotals) / sizeof(float);

}  // namespace

void GradientBatch::Clear() {
  drrs_.Clear();
  scored_.clear();
  links_.clear();
  masks_.clear();
  patches_ = 0;
}

int GradientBatch::AddView(const DeviceVolume& volume, const RaySettings& rays, const PatchImage& image,
                           const Pose& lab_from_bone, const Eigen::AlignedBox2d& shadow) {
  const Window tight = WindowRound(shadow, image.camera, 1);
  if (tight.width == 0) return -1;
  const int x = tight.x / kPatch * kPatch;
  const int y = tight.y / kPatch * kPatch;
  const auto side = [](int length) { return (length + kPatch - 1) / kPatch * kPatch + 2 * kHalo; };
  View& view =
      drrs_.Add(volume, rays, image.camera, lab_from_bone,
                {x - kHalo, y - kHalo, side(tight.x + tight.width - x), side(tight.y + tight.height - y)});
  view.image_offset = image.Index(view.window.x, view.window.y);
  view.image_stride = image.stride();
  return drrs_.size() - 1;
}

void GradientBatch::Score(int view, const Camera& camera, const Vec3& lab_centre, std::span<const Link> links,
                          std::span<const Ellipse> masks, bool by_likelihood) {
  const Window& window = drrs_.views()[view].window;
  const Eigen::Vector3f centre = (camera.camera_from_lab * lab_centre).cast<float>();
  const Eigen::Matrix3f k = camera.intrinsics.cast<float>();
  const float a = (static_cast<float>(window.x) - k(0, 2)) / k(0, 0);
  const float b = (static_cast<float>(window.y) - k(1, 2)) / k(1, 1);
  const float z = centre.z();
  scored_.push_back({.ray = {a, b, 1 / k(0, 0), 1 / k(1, 1)},
                     .lever = {a * z - centre.x(), b * z - centre.y(), z / k(0, 0), z / k(1, 1)},
                     .view = view,
                     .first_patch = patches_,
                     .first_link = static_cast<int>(links_.size()),
                     .links = static_cast<int>(links.size()),
                     .first_mask = static_cast<int>(masks_.size()),
                     .masks = static_cast<int>(masks.size()),
                     .by_likelihood = by_likelihood ? 1 : 0});
  links_.insert(links_.end(), links.begin(), links.end());
  masks_.insert(masks_.end(), masks.begin(), masks.end());
  patches_ += (window.width / kPatch) * (window.height / kPatch);
}

std::vector<GradientTotals> GradientBatch::Run(const Memory& images, bool slopes) {
  if (scored_.empty()) return {};
  Device& device = drrs_.device();
  const int count = static_cast<int>(scored_.size());
  const int lanes = device.lanes();
  const int terms = slopes ? kAllTerms : kValueTerms;
  device.Upload(device_scored_, scored_);
  device.Upload(device_links_, links_);
  device.Upload(device_masks_, masks_);
  device.Reserve(sums_, sizeof(float) * patches_ * (slopes ? kAllSums : kValueSums) * (kPatch / lanes));
  device.Reserve(terms_, sizeof(float) * patches_ * terms);
  device.Reserve(totals_, sizeof(float) * count * terms);

  drrs_.Render(4, slopes);
  const Memory& views = drrs_.device_views();
  const int across = drrs_.widest() / kPatch;
  const int down = drrs_.tallest() / kPatch;
  device.Launch(kCompose, {(drrs_.widest() + lanes - 1) / lanes, drrs_.tallest(), count},
                {views, device_scored_, device_links_, device_masks_, drrs_.plane_size(), drrs_.planes()},
                lanes);
  device.Launch(slopes ? kPatchSlopes : kPatchValues, {across * kPatch / lanes, down, count},
                {views, device_scored_, drrs_.planes(), drrs_.plane_size(), images, sums_},
                8 * kPatch * lanes);
  device.Launch(kPatchTerms, {across * down, 1, count},
                {views, device_scored_, sums_, slopes ? 1 : 0, terms_});
  device.Launch(kViewTotals, {terms, 1, count}, {views, device_scored_, terms_, terms, totals_});

  std::vector<float> packed(static_cast<size_t>(count) * terms);
  device.Download(totals_, packed);
  std::vector<GradientTotals> totals(count);
  for (int i = 0; i < count; ++i)
    std::memcpy(static_cast<void*>(&totals[i]), &packed[i * terms], sizeof(float) * terms);
  return totals;
}

}  // namespace bonetrack
