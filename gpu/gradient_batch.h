#pragma once

#include <span>
#include <vector>

#include "gpu/drr.h"

namespace bonetrack {

constexpr int kPatch = 16;
constexpr int kHalo = 2;

// Where one camera's image lies among a frame's 16-bit words. Zeros, which mean no data, pad it to whole
// patches and a halo.
struct PatchImage {
  Camera camera;
  int offset = 0;  // of the padding's first word

  int stride() const { return (camera.width + kPatch - 1) / kPatch * kPatch + 2 * kHalo; }
  int words() const { return stride() * ((camera.height + kPatch - 1) / kPatch * kPatch + 2 * kHalo); }
  int Index(int x, int y) const { return offset + (y + kHalo) * stride() + x + kHalo; }
};

// The structures below match kernels/gradient.cl.

// Another view of the batch whose shadow adds to a scored one, or, for metal, hides it.
struct Link {
  int view = 0;
  int hides = 0;
};

// Pixels inside xx u^2 + 2 xy u v + yy v^2 = 1, about (x, y), are not compared.
struct Ellipse {
  float x = 0, y = 0, xx = 0, xy = 0, yy = 0, unused = 0;
};

// Sums over a view's patches. Derivatives are for a shift and a turn about the volume's centre, in camera
// axes; symmetric matrices are their lower triangles, row by row.
struct GradientTotals {
  float weight = 0;
  float match = 0;  // weight times correlation
  // Moments of the factor by which the radiograph shows each patch of the DRR.
  float gain_weight = 0;
  float gain = 0;
  float gain_square = 0;
  float seen = 0;  // the bone's contrast on pixels with data
  float all = 0;   // and on all pixels
  std::array<float, 6> slope = {};
  std::array<float, 21> hessian = {};
  std::array<float, 21> scatter = {};  // of the patches' slopes
  float agree = 0;                     // weight times positive correlation
  float strain = 0;                    // that times the pixels by which a patch would slide on its own
};

// Renders many views and correlates their gradients with radiographs, patch by patch.
class GradientBatch {
 public:
  explicit GradientBatch(std::shared_ptr<Device> device) : drrs_(std::move(device)) {}

  void Clear();
  // Returns the view's index, or -1 if the shadow misses the detector.
  int AddView(const DeviceVolume& volume, const RaySettings& rays, const PatchImage& image,
              const Pose& lab_from_bone, const Eigen::AlignedBox2d& shadow);
  // Asks for a view's totals. Linked views must be on the same image.
  void Score(int view, const Camera& camera, const Vec3& lab_centre, std::span<const Link> links,
             std::span<const Ellipse> masks, bool by_likelihood);
  // In the order asked for.
  std::vector<GradientTotals> Run(const Memory& images, bool slopes);

  DrrBatch& drrs() { return drrs_; }

 private:
  struct Scored {
    std::array<float, 4> ray;
    std::array<float, 4> lever;
    int view, first_patch, first_link, links, first_mask, masks, by_likelihood, unused;
  };

  DrrBatch drrs_;
  std::vector<Scored> scored_;
  std::vector<Link> links_;
  std::vector<Ellipse> masks_;
  int patches_ = 0;
  Memory device_scored_, device_links_, device_masks_, sums_, terms_, totals_;
};

}  // namespace bonetrack
