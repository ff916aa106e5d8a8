#include "core/correction.h"

#include <algorithm>
#include <cmath>

namespace bonetrack {

double CameraCorrection::TimeOf(int image) const {
  double time = image + delay_frames;
  for (const DelayJump& jump : jumps) time += image >= jump.image ? jump.frames : 0;
  return time;
}

std::optional<int> CameraCorrection::ImageAt(int frame, int image_count) const {
  // Cameras that alternate are half a frame apart, and noise must not decide which images are paired.
  constexpr double kRoundUpFrom = 0.6;
  int whole = static_cast<int>(delay_frames + std::copysign(1 - kRoundUpFrom, delay_frames));
  for (size_t next = 0; next <= jumps.size(); ++next) {
    const int image = frame - whole;
    const int first = next == 0 ? 0 : jumps[next - 1].image;
    const int end = next == jumps.size() ? image_count : std::min(image_count, jumps[next].image);
    if (image >= first && image < end && !std::ranges::binary_search(repeated_images, image)) return image;
    if (next < jumps.size()) whole += jumps[next].frames;
  }
  return std::nullopt;
}

Camera CameraCorrection::Applied(const Camera& calibrated) const {
  Camera camera = calibrated;
  camera.camera_from_lab = corrected_from_calibrated * calibrated.camera_from_lab;
  if (warp) camera.warp = warp;
  return camera;
}

double CameraCorrection::TurnDegrees() const {
  return Degrees(VectorFromRotation(corrected_from_calibrated.linear()).norm());
}

double CameraCorrection::WarpPixels(const Camera& calibrated) const {
  constexpr int kSteps = 10;  // from the middle to the rim
  if (!warp) return 0;
  double squares = 0;
  int count = 0;
  for (int y = -kSteps; y <= kSteps; ++y) {
    for (int x = -kSteps; x <= kSteps; ++x) {
      if (x * x + y * y >= kSteps * kSteps) continue;
      const Vec2 shift = warp->Shift(warp->centre + warp->half_width * Vec2(x, y) / kSteps);
      squares += (calibrated.intrinsics.topLeftCorner<2, 2>() * shift).squaredNorm();
      ++count;
    }
  }
  return std::sqrt(squares / count);
}

bool CameraCorrection::operator==(const CameraCorrection& other) const {
  return delay_frames == other.delay_frames &&
         corrected_from_calibrated.matrix() == other.corrected_from_calibrated.matrix() &&
         warp == other.warp && jumps == other.jumps && repeated_images == other.repeated_images;
}

}  // namespace bonetrack
