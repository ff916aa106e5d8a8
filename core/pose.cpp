#include "core/pose.h"

#include <cmath>

namespace bonetrack {

Pose PoseFromSixNumbers(const SixNumbers& numbers) {
  Pose pose = Pose::Identity();
  pose.translation() = Vec3(numbers[0], numbers[1], numbers[2]);
  pose.linear() = (Eigen::AngleAxisd(Radians(numbers[3]), Vec3::UnitZ()) *
                   Eigen::AngleAxisd(Radians(numbers[4]), Vec3::UnitY()) *
                   Eigen::AngleAxisd(Radians(numbers[5]), Vec3::UnitX()))
                      .toRotationMatrix();
  return pose;
}

SixNumbers SixNumbersFromPose(const Pose& pose) {
  const Mat3 r = pose.linear();
  const Vec3 t = pose.translation();
  const double cos_pitch = std::hypot(r(0, 0), r(1, 0));
  const bool locked = cos_pitch < 1e-8;
  const double yaw = locked ? std::atan2(-r(0, 1), r(1, 1)) : std::atan2(r(1, 0), r(0, 0));
  const double roll = locked ? 0 : std::atan2(r(2, 1), r(2, 2));
  return {t.x(), t.y(), t.z(), Degrees(yaw), Degrees(std::atan2(-r(2, 0), cos_pitch)), Degrees(roll)};
}

Mat3 RotationFromVector(const Vec3& rotation_vector) {
  const double angle = rotation_vector.norm();
  if (angle == 0) return Mat3::Identity();
  return Eigen::AngleAxisd(angle, rotation_vector / angle).toRotationMatrix();
}

Vec3 VectorFromRotation(const Mat3& rotation) {
  const Eigen::AngleAxisd turn(rotation);
  return turn.angle() * turn.axis();
}

Pose MotionAbout(const Vec3& centre, const Vec3& rotation_vector, const Vec3& shift) {
  Pose motion = Pose::Identity();
  motion.linear() = RotationFromVector(rotation_vector);
  motion.translation() = centre - motion.linear() * centre + shift;
  return motion;
}

Pose Moved(const Pose& pose, const Vec3& pivot, const Vec6& motion) {
  return MotionAbout(pose * pivot, motion.tail<3>(), motion.head<3>()) * pose;
}

Vec6 MotionBetween(const Pose& from, const Pose& to, const Vec3& pivot) {
  Vec6 motion;
  motion << to * pivot - from * pivot, VectorFromRotation(to.linear() * from.linear().transpose());
  return motion;
}

Pose Orthonormalised(const Pose& pose) {
  Pose rigid = pose;
  rigid.linear() = Eigen::Quaterniond(Mat3(pose.linear())).normalized().toRotationMatrix();
  return rigid;
}

Pose Interpolate(const Pose& from, const Pose& to, double t, const Vec3& pivot) {
  const Vec3 turn = VectorFromRotation(to.linear() * from.linear().transpose());
  const Vec3 start = from * pivot;
  return Orthonormalised(MotionAbout(start, t * turn, t * (to * pivot - start)) * from);
}

PoseError Difference(const Pose& a, const Pose& b, std::span<const Vec3> bone_points) {
  double sum = 0;
  for (const Vec3& point : bone_points) sum += (a * point - b * point).norm();
  return {.distance = bone_points.empty() ? 0 : sum / static_cast<double>(bone_points.size()),
          .degrees = Degrees(VectorFromRotation(a.linear().transpose() * b.linear()).norm())};
}

std::map<int, Pose> PosesInFrame(std::span<const PoseSeries> bones, int frame) {
  std::map<int, Pose> poses;
  for (int bone = 0; bone < std::ssize(bones); ++bone) {
    if (frame < std::ssize(bones[bone]) && bones[bone][frame]) poses[bone] = *bones[bone][frame];
  }
  return poses;
}

}  // namespace bonetrack
