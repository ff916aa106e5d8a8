#pragma once

#include <QPointF>
#include <optional>
#include <vector>

#include "core/camera.h"

class QPainter;

namespace bonetrack {

enum class Tool { kTranslate, kRotate };

enum class Handle {
  kX,  // along or about one of the pivot's axes
  kY,
  kZ,
  kView,       // in the view's plane, or about the line of sight
  kDepth,      // along the line of sight
  kTrackball,  // any rotation
};

// The handles round a pivot as one view shows them, at a constant size on the screen. The view's pixel
// coordinates are the widget's.
class Manipulator {
 public:
  Manipulator(Camera view, const Pose& lab_from_pivot, Tool tool, double radius_pixels);

  std::optional<Handle> HandleAt(const Vec2& pixel) const;

  // The motion in the lab that dragging a handle gives. With `guide`, a translation in the view's plane or
  // depth slides along the line from that point through the pivot, so the pivot stays put as seen from there.
  Pose Motion(Handle handle, const Vec2& from, const Vec2& to, const std::optional<Vec3>& guide) const;

  void Paint(QPainter& painter, std::optional<Handle> lit, double line_width) const;
  // Shades the angle that a drag on a ring has swept.
  void PaintSweep(QPainter& painter, Handle handle, const Vec2& from, const Vec2& to) const;

 private:
  Vec3 Axis(Handle handle) const;
  // Only the half that faces the viewer, unless the ring is seen nearly face on.
  std::vector<Vec3> Ring(Handle handle) const;
  // The handle's line on the screen; empty for an arrow that points at the viewer.
  std::vector<Vec2> Trace(Handle handle) const;
  Vec3 NearestOnRing(Handle handle, const Vec2& pixel) const;
  double SweptAngle(Handle handle, const Vec2& from, const Vec2& to) const;
  Vec3 SlideAlong(const Vec3& direction, const Vec2& drag) const;

  Camera view_;
  Mat3 axes_;
  Vec3 centre_;
  Tool tool_;
  double radius_pixels_;
  double radius_;  // in lab units
  Vec3 sight_;     // from the source to the pivot
};

inline Vec2 ToVec2(const QPointF& point) { return {point.x(), point.y()}; }
inline QPointF ToPoint(const Vec2& point) { return {point.x(), point.y()}; }

}  // namespace bonetrack
