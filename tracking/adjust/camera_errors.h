#pragma once

#include <vector>

#include "tracking/model/scene.h"

namespace bonetrack {

// The ways in which cameras may differ from what the trial gives, as one vector with a run of numbers for
// each. Camera 1 defines the time and the lab frame, so only its distortion can be wrong. A turn about the
// normal of two beams through a source, or a shift along their baseline, only moves the whole scene, and is
// left out.
class CameraErrors {
 public:
  enum Index {
    kDelay,  // in frames
    kTilt,   // in radians about the source, which moves the image across the plane of the two beams
    kRoll,   // about the beam
    kOrbit,  // three numbers: two turns about the middle of the scene, and a shift along the beam over its
             // length
    kWarp = kOrbit + 3,  // Warp's terms but the constant one, x then y for each, in pixels
    kPerCamera = kWarp + 2 * (Warp::kTerms - 1)
  };
  static constexpr int kWarpCount = kPerCamera - kWarp;

  // The scene's present corrections count as given.
  explicit CameraErrors(Scene& scene);

  const Eigen::VectorXd& values() const { return values_; }
  // The root mean square of the warp that was added to the given one.
  double WarpPixels(int camera) const;
  // Both correct the scene's rig.
  void Set(Eigen::VectorXd values);
  void SetTiming(int camera, double delay_frames, std::vector<DelayJump> jumps, double arc_offset);
  // Back to the given corrections. Returns whether that changed anything.
  bool Reset();

  // The motions of a bone, as one camera sees it, that are the same as each error before kWarp.
  Eigen::Matrix<double, 6, kWarp> Motions(int camera, const Vec3& centroid, const Vec6& velocity) const;
  // The shift along the camera's x and y, at this depth and ray, that is the same as each term of the warp.
  Eigen::Matrix<double, 2, kWarpCount> Shifts(int camera, const Vec2& ray, double depth) const;

 private:
  // In camera axes: a shift and a turn about the source, for each error before kWarp.
  Eigen::Matrix<double, 6, kWarp> Twists(int camera) const;
  Warp BaseWarp(int camera) const;

  Scene& scene_;
  std::vector<CameraCorrection> given_;
  std::vector<Camera> cameras_;  // with those
  Vec3 centre_;
  Eigen::VectorXd values_;
};

}  // namespace bonetrack
