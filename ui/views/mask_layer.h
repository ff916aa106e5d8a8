#pragma once

#include <QImage>
#include <QPainter>
#include <optional>

#include "ui/session.h"

namespace bonetrack {

// A camera's mask as a tint over its pane, and the brush that paints it. Places are in the radiograph's
// pixels.
class MaskLayer {
 public:
  MaskLayer(Session& session, int camera) : session_(session), camera_(camera) {}

  bool brushing() const { return session_.view.trial.brush != Brush::kNone; }
  // `scale` is the pane's pixels to one of the radiograph's. The stroke is one edit, made when it ends.
  void BeginStroke(const Vec2& place, double scale);
  void Move(const std::optional<Vec2>& place);  // nothing when the mouse has left
  void EndStroke();

  void Paint(QPainter& painter, const QTransform& pane_from_radiograph);

 private:
  void UpdateTint();

  Session& session_;
  int camera_;
  std::optional<Vec2> mouse_;
  std::optional<MaskStroke> stroke_;
  std::optional<PaintedMask> tinted_;  // what `tint_` shows
  QImage tint_;
};

}  // namespace bonetrack
