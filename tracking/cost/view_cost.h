#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "tracking/model/scene.h"

namespace bonetrack {

// How the patches' correlations are summed to one value. docs/method.md has the formulas.
enum class Loss {
  kCorrelation,  // by their contrast: it reaches far, and lies between 0 and 2
  kLikelihood,   // by how well they match: more accurate, but only close to the fit
};

enum class Wanted { kValue, kDerivatives, kPatches };

struct Placed {
  int bone = 0;
  Pose lab_from_bone = Pose::Identity();
  Vec6 velocity = Vec6::Zero();  // per frame; it places the bone for cameras that expose between frames
};

// One bone in one image.
struct ViewQuery {
  Placed placed;
  ImageId image;
  int level = 0;
  Loss loss = Loss::kCorrelation;
  std::vector<Placed> neighbours;  // other bones in this image, whose shadows are allowed for
  BoneModel* model = nullptr;      // in place of the scene's
  const Camera* camera = nullptr;  // in place of the rig's
};

// One patch's share of a view's derivatives. A shift of the patch alone is a motion along the camera's x and
// y.
struct PatchCost {
  Vec2 ray;  // x / z and y / z at its middle
  Vec2 gradient;
  Eigen::Matrix2d hessian;
  Eigen::Matrix<double, 6, 2> coupling;  // the mixed derivative by the bone's motion and that shift
};

// The objective in one view. The derivatives are those of `value`, with the masks held still.
struct ViewCost {
  int image = -1;  // -1 where the camera shows nothing
  Pose camera_from_bone = Pose::Identity();
  double value = 0;
  Vec6 gradient = Vec6::Zero();
  Mat6 hessian = Mat6::Zero();  // Gauss-Newton's
  Mat6 scatter = Mat6::Zero();  // the sum of the outer products of the patches' gradients
  std::vector<PatchCost> patches;

  // Whatever the loss:
  double correlation = 0;  // over the part that is seen
  double seen = 0;         // the share of the bone that lies on pixels with data
  double evidence = 0;     // minus the value of Loss::kLikelihood
  // 1 where the radiograph shows all of the DRR's edges equally strongly, whatever noise it adds to them.
  double evenness = 0;
  // With derivatives: the mean distance by which patches would slide if each were free.
  double slide_pixels = 0;

  // The value of Loss::kCorrelation. What is not seen counts as unmatched, so leaving the view never helps.
  double Cost() const { return 1 - (correlation > 0 ? seen : 1) * correlation; }
};

// Queries of one bone and level should be adjacent. They may be of any number of images. Throws FileError.
std::vector<ViewCost> EvaluateViews(Scene& scene, std::span<const ViewQuery> queries, Wanted wanted);

// What the cost compares in one view, over a window of whole patches and their halo.
struct ViewPictures {
  Window window;  // in the level's pixels
  std::vector<FloatImage> drrs;
  FloatImage neighbours;
  FloatImage weights;     // 0 to 1
  FloatImage radiograph;  // attenuation; 0 where there is no data
};

// With a DRR for each of `models`, the first of which must cast the widest shadow. Nothing for a view that
// misses.
std::optional<ViewPictures> RenderView(Scene& scene, const ViewQuery& query, std::span<BoneModel> models);

// The share of a shadow's box that lies on the detector.
double ShareOnDetector(const Eigen::AlignedBox2d& shadow, const Camera& camera);

// Runs every kernel once, so that none is compiled in the middle of timed work.
void WarmUp(Scene& scene, int bone);

}  // namespace bonetrack
