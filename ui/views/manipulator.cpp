#include "ui/views/manipulator.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/theme.h"

namespace bonetrack {
namespace {

constexpr double kReachPixels = 10;       // how near a handle a press must be
constexpr double kCentreShare = 0.2;      // of the radius: the handle that moves in the view's plane
constexpr double kViewRingShare = 1.22;   // of the radius
constexpr double kFaceOnCosine = 0.3;     // rings seen flatter than this are dragged along their tangent
constexpr double kShortestShadow = 0.15;  // of a direction's length; below this it points at the viewer
constexpr std::array kLineHandles = {Handle::kX, Handle::kY, Handle::kZ, Handle::kView};

double DistanceToTrace(const std::vector<Vec2>& trace, const Vec2& pixel) {
  double nearest = INFINITY;
  for (size_t i = 1; i < trace.size(); ++i) {
    const Vec2 span = trace[i] - trace[i - 1];
    const double along = (pixel - trace[i - 1]).dot(span) / std::max(span.squaredNorm(), 1e-12);
    nearest = std::min(nearest, (trace[i - 1] + std::clamp(along, 0.0, 1.0) * span - pixel).norm());
  }
  return nearest;
}

QColor HandleColour(Handle handle, std::optional<Handle> lit) {
  if (lit == handle || (handle == Handle::kView && lit == Handle::kDepth)) return theme::kGrabbed;
  return theme::Colour(AxisColour(handle == Handle::kView ? 5 : static_cast<int>(handle)));
}

}  // namespace

Manipulator::Manipulator(Camera view, const Pose& lab_from_pivot, Tool tool, double radius_pixels)
    : view_(std::move(view)),
      axes_(lab_from_pivot.linear()),
      centre_(lab_from_pivot.translation()),
      tool_(tool),
      radius_pixels_(radius_pixels),
      radius_(radius_pixels * view_.PixelFootprint(centre_)),
      sight_((centre_ - view_.Source()).normalized()) {}

Vec3 Manipulator::Axis(Handle handle) const {
  return handle <= Handle::kZ ? Vec3(axes_.col(static_cast<int>(handle))) : sight_;
}

std::vector<Vec3> Manipulator::Ring(Handle handle) const {
  const Vec3 axis = Axis(handle);
  const bool whole = std::abs(axis.dot(sight_)) > 0.95;
  const Vec3 front = whole ? axis.unitOrthogonal() : Vec3((axis.dot(sight_) * axis - sight_).normalized());
  const double radius = handle == Handle::kView ? kViewRingShare * radius_ : radius_;
  const int reach_degrees = whole ? 180 : 100;
  std::vector<Vec3> ring;
  for (int degrees = -reach_degrees; degrees <= reach_degrees; degrees += 5) {
    const double angle = Radians(degrees);
    ring.emplace_back(centre_ + radius * (std::cos(angle) * front + std::sin(angle) * axis.cross(front)));
  }
  return ring;
}

std::vector<Vec2> Manipulator::Trace(Handle handle) const {
  std::vector<Vec2> trace;
  if (tool_ == Tool::kRotate) {
    for (const Vec3& point : Ring(handle)) trace.push_back(view_.Project(point));
  } else if (Axis(handle).cross(sight_).norm() > kCentreShare * 1.5) {
    const Vec2 middle = view_.Project(centre_);
    const Vec2 tip = view_.Project(centre_ + radius_ * Axis(handle));
    trace = {middle + (tip - middle).normalized() * kCentreShare * radius_pixels_, tip};
  }
  return trace;
}

std::optional<Handle> Manipulator::HandleAt(const Vec2& pixel) const {
  if (view_.Depth(centre_) <= 0) return std::nullopt;
  const double from_centre = (pixel - view_.Project(centre_)).norm();
  if (tool_ == Tool::kTranslate && from_centre < kCentreShare * radius_pixels_ + 2) return Handle::kView;
  std::optional<Handle> best;
  double nearest = kReachPixels;
  for (const Handle handle : kLineHandles) {
    const double distance = DistanceToTrace(Trace(handle), pixel);
    if (distance < nearest) {
      nearest = distance;
      best = handle;
    }
  }
  if (!best && tool_ == Tool::kRotate && from_centre < radius_pixels_) return Handle::kTrackball;
  return best;
}

Vec3 Manipulator::SlideAlong(const Vec3& direction, const Vec2& drag) const {
  if (direction.cross(sight_).norm() < kShortestShadow) {
    return direction * (-drag.y() * radius_ / radius_pixels_);  // the mouse's height stands in for depth
  }
  // The point of the line nearest to the ray through the dragged pivot.
  const Vec3 ray = view_.RayDirection(view_.Project(centre_) + drag).normalized();
  const Vec3 across = direction - direction.dot(ray) * ray;
  return direction * (view_.Source() - centre_).dot(across) / std::max(across.squaredNorm(), 1e-3);
}

Vec3 Manipulator::NearestOnRing(Handle handle, const Vec2& pixel) const {
  return std::ranges::min(Ring(handle), {},
                          [&](const Vec3& point) { return (view_.Project(point) - pixel).norm(); });
}

double Manipulator::SweptAngle(Handle handle, const Vec2& from, const Vec2& to) const {
  const Vec3 axis = Axis(handle);
  if (std::abs(axis.dot(sight_)) > kFaceOnCosine) {
    const auto spoke = [&](const Vec2& pixel) -> Vec3 {
      const Vec3 ray = view_.RayDirection(pixel);
      const Vec3 to_source = view_.Source() - centre_;
      return to_source - ray * to_source.dot(axis) / ray.dot(axis);
    };
    return std::atan2(spoke(from).cross(spoke(to)).dot(axis), spoke(from).dot(spoke(to)));
  }
  const Vec3 grip = NearestOnRing(handle, from);
  const Vec2 tangent = view_.Project(grip + 0.01 * axis.cross(grip - centre_)) - view_.Project(grip);
  return (to - from).dot(tangent.normalized()) / radius_pixels_;
}

Pose Manipulator::Motion(Handle handle, const Vec2& from, const Vec2& to,
                         const std::optional<Vec3>& guide) const {
  const Vec2 drag = to - from;
  const Vec3 in_plane =
      view_.Source() + view_.Depth(centre_) * view_.RayDirection(view_.Project(centre_) + drag) - centre_;
  if (tool_ == Tool::kRotate) {
    const Vec3 turn = handle == Handle::kTrackball ? Vec3(in_plane.cross(sight_) / radius_)
                                                   : Vec3(Axis(handle) * SweptAngle(handle, from, to));
    return MotionAbout(centre_, turn, Vec3::Zero());
  }
  Vec3 shift = in_plane;
  if (handle != Handle::kView) {
    shift = SlideAlong(Axis(handle), drag);
  } else if (guide) {
    shift = SlideAlong((centre_ - *guide).normalized(), drag);
  }
  return Pose(Eigen::Translation3d(shift));
}

void Manipulator::Paint(QPainter& painter, std::optional<Handle> lit, double line_width) const {
  if (view_.Depth(centre_) <= 0) return;
  const QPointF middle = ToPoint(view_.Project(centre_));
  const QColor shadow(0, 0, 0, 130);
  painter.setPen(Qt::NoPen);
  if (lit == Handle::kTrackball) {
    painter.setBrush(theme::Faded(theme::kGrabbed, 30));
    painter.drawEllipse(middle, radius_pixels_, radius_pixels_);
  }
  for (const Handle handle : kLineHandles) {
    const std::vector<Vec2> trace = Trace(handle);
    if (trace.empty()) continue;
    QPolygonF line;
    for (const Vec2& point : trace) line << ToPoint(point);
    for (const auto& [colour, width] :
         {std::pair(shadow, line_width + 2), std::pair(HandleColour(handle, lit), line_width)}) {
      painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
      painter.setBrush(colour);
      painter.drawPolyline(line);
      if (tool_ == Tool::kRotate) continue;
      const QPointF along = ToPoint((trace[1] - trace[0]).normalized());
      const QPointF side(-along.y() * 4, along.x() * 4);
      const QPointF base = line.back() - along * 5;
      painter.drawPolygon(QPolygonF({base + side, base + along * 11, base - side}));
    }
  }
  const QColor centre_colour = HandleColour(Handle::kView, lit);
  const double centre_radius = tool_ == Tool::kTranslate ? kCentreShare * radius_pixels_ : 1.5;
  painter.setPen(QPen(centre_colour, line_width));
  painter.setBrush(theme::Faded(centre_colour, 45));
  painter.drawEllipse(middle, centre_radius, centre_radius);
}

void Manipulator::PaintSweep(QPainter& painter, Handle handle, const Vec2& from, const Vec2& to) const {
  if (tool_ != Tool::kRotate || handle == Handle::kTrackball) return;
  const double angle = SweptAngle(handle, from, to);
  const Vec3 spoke = NearestOnRing(handle, from) - centre_;
  constexpr int kSteps = 36;
  QPolygonF sector({ToPoint(view_.Project(centre_))});
  for (int step = 0; step <= kSteps; ++step) {
    sector << ToPoint(
        view_.Project(centre_ + RotationFromVector(Axis(handle) * angle * step / kSteps) * spoke));
  }
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::Faded(theme::kGrabbed, 70));
  painter.drawPolygon(sector);
  painter.setPen(theme::kGrabbed);
  painter.drawText(ToPoint(to) + QPointF(14, -8), QString("%1°").arg(Degrees(angle), 0, 'f', 1));
}

}  // namespace bonetrack
