#include "tracking/adjust/camera_errors.h"

namespace bonetrack {

CameraErrors::CameraErrors(Scene& scene)
    : scene_(scene),
      given_(scene.rig().corrections()),
      cameras_(scene.cameras()),
      centre_(CommonCentre(cameras_)),
      values_(Eigen::VectorXd::Zero(kPerCamera * std::ssize(cameras_))) {}

Eigen::Matrix<double, 6, CameraErrors::kWarp> CameraErrors::Twists(int camera) const {
  const Pose& camera_from_lab = cameras_[camera].camera_from_lab;
  const Vec3 across = (camera_from_lab * cameras_.front().Source()).cwiseProduct(Vec3(1, 1, 0)).normalized();
  const Vec3 normal = Vec3::UnitZ().cross(across);
  const Vec3 centre = camera_from_lab * centre_;
  Eigen::Matrix<double, 6, kWarp> twists = Eigen::Matrix<double, 6, kWarp>::Zero();
  twists.col(kTilt).tail<3>() = across;
  twists.col(kRoll) << centre.cross(Vec3::UnitZ()), Vec3::UnitZ();
  twists.col(kOrbit) << centre.cross(across), across;
  twists.col(kOrbit + 1) << centre.cross(normal), normal;
  twists.col(kOrbit + 2).head<3>() = centre;
  return twists;
}

Warp CameraErrors::BaseWarp(int camera) const {
  const Camera& own = cameras_[camera];
  const Vec2 middle = Vec2(own.width - 1, own.height - 1) / 2;
  return own.warp.value_or(Warp{.centre = (own.intrinsics.inverse() * middle.homogeneous()).head<2>(),
                                .half_width = std::max(own.width, own.height) / (2 * own.intrinsics(0, 0))});
}

double CameraErrors::WarpPixels(int camera) const {
  CameraCorrection added = {.warp = scene_.rig().corrections()[camera].warp};
  if (added.warp && given_[camera].warp) added.warp->terms -= given_[camera].warp->terms;
  return added.WarpPixels(cameras_[camera]);
}

void CameraErrors::Set(Eigen::VectorXd values) {
  values_ = std::move(values);
  std::vector<CameraCorrection> corrections = scene_.rig().corrections();
  for (int camera = 0; camera < std::ssize(cameras_); ++camera) {
    const auto own = values_.segment<kPerCamera>(Eigen::Index{kPerCamera} * camera);
    CameraCorrection& correction = corrections[camera];
    correction.delay_frames = given_[camera].delay_frames + own[kDelay];
    const Vec6 twist = Twists(camera) * own.head<kWarp>();
    correction.corrected_from_calibrated = given_[camera].corrected_from_calibrated;
    if (!twist.isZero(0)) {
      correction.corrected_from_calibrated =
          MotionAbout(Vec3::Zero(), twist.tail<3>(), twist.head<3>()) * correction.corrected_from_calibrated;
    }
    correction.warp = given_[camera].warp;
    if (own.tail<kWarpCount>().isZero(0)) continue;
    correction.warp = BaseWarp(camera);
    correction.warp->terms.rightCols<Warp::kTerms - 1>() +=
        own.tail<kWarpCount>().reshaped(2, Warp::kTerms - 1) / cameras_[camera].intrinsics(0, 0);
  }
  scene_.rig().Correct(corrections);
}

void CameraErrors::SetTiming(int camera, double delay_frames, std::vector<DelayJump> jumps,
                             double arc_offset) {
  std::vector<CameraCorrection> corrections = scene_.rig().corrections();
  corrections[camera].jumps = std::move(jumps);
  scene_.rig().Correct(corrections);
  Eigen::VectorXd values = values_;
  values[camera * kPerCamera + kDelay] = delay_frames - given_[camera].delay_frames;
  const Vec3 origin = cameras_.front().Source();
  const Vec3 normal = (cameras_[camera].Source() - origin).cross(centre_ - origin).normalized();
  values[camera * kPerCamera + kTilt] +=
      arc_offset / normal.dot(Motions(camera, centre_, Vec6::Zero()).col(kTilt).head<3>());
  Set(std::move(values));
}

bool CameraErrors::Reset() {
  const std::vector<CameraCorrection> before = scene_.rig().corrections();
  std::vector<CameraCorrection> corrections = given_;
  for (size_t camera = 0; camera < given_.size(); ++camera)
    corrections[camera].repeated_images = before[camera].repeated_images;
  scene_.rig().Correct(corrections);
  values_.setZero();
  return corrections != before;
}

Eigen::Matrix<double, 6, CameraErrors::kWarp> CameraErrors::Motions(int camera, const Vec3& centroid,
                                                                    const Vec6& velocity) const {
  const Pose& camera_from_lab = cameras_[camera].camera_from_lab;
  const Mat3 lab_from_camera = camera_from_lab.linear().transpose();
  Eigen::Matrix<double, 6, kWarp> motions = Twists(camera);
  motions.topRows<3>() =
      lab_from_camera *
      (motions.topRows<3>() + motions.bottomRows<3>().colwise().cross(camera_from_lab * centroid));
  motions.bottomRows<3>() = lab_from_camera * motions.bottomRows<3>();
  motions.col(kDelay) = velocity;
  return motions;
}

Eigen::Matrix<double, 2, CameraErrors::kWarpCount> CameraErrors::Shifts(int camera, const Vec2& ray,
                                                                        double depth) const {
  const Warp::Powers powers = -depth / cameras_[camera].intrinsics(0, 0) * BaseWarp(camera).PowersAt(ray);
  Eigen::Matrix<double, 2, kWarpCount> shifts;
  for (Eigen::Index term = 1; term < Warp::kTerms; ++term)
    shifts.middleCols<2>(2 * term - 2) = powers[term] * Eigen::Matrix2d::Identity();
  return shifts;
}

}  // namespace bonetrack
