#include "ui/views/mask_layer.h"

#include <utility>

#include "ui/theme.h"

namespace bonetrack {
namespace {

constexpr int kTintAlpha = 110;

}  // namespace

void MaskLayer::BeginStroke(const Vec2& place, double scale) {
  stroke_ = {{place}, session_.view.brush_pixels / scale, session_.view.trial.brush == Brush::kErase};
}

void MaskLayer::Move(const std::optional<Vec2>& place) {
  mouse_ = place;
  if (stroke_ && place) stroke_->points.push_back(*place);
}

void MaskLayer::EndStroke() {
  if (const std::optional<MaskStroke> stroke = std::exchange(stroke_, {}))
    session_.Try([&] { session_.workspace.PaintMask(camera_, *stroke); });
}

void MaskLayer::UpdateTint() {
  const Document& document = session_.workspace.document();
  if (tinted_ && *tinted_ == document.masks[camera_]) return;
  tinted_ = document.masks[camera_];
  const Image<uint8_t>* mask = MaskInEffect(session_.workspace.trial(), document, camera_);
  tint_ = mask != nullptr ? QImage(mask->width, mask->height, QImage::Format_ARGB32_Premultiplied) : QImage();
  if (tint_.isNull()) return;
  const QRgb ink = qPremultiply(theme::Faded(theme::kMasked, kTintAlpha).rgba());
  std::ranges::transform(mask->pixels, reinterpret_cast<QRgb*>(tint_.bits()),
                         [ink](uint8_t pixel) { return pixel == 0 ? ink : 0; });
}

void MaskLayer::Paint(QPainter& painter, const QTransform& pane_from_radiograph) {
  UpdateTint();
  painter.save();
  painter.setTransform(pane_from_radiograph, true);
  if (!tint_.isNull()) painter.drawImage(QPointF(-0.5, -0.5), tint_);
  painter.setRenderHint(QPainter::Antialiasing);
  if (stroke_) {
    QPolygonF path;
    for (const Vec2& point : stroke_->points) path << ToPoint(point);
    painter.setPen(QPen(theme::Faded(stroke_->erases ? theme::kText : theme::kMasked, kTintAlpha),
                        2 * stroke_->radius, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    path.size() == 1 ? painter.drawPoint(path.front()) : painter.drawPolyline(path);
  }
  if (brushing() && mouse_) {
    const double radius = session_.view.brush_pixels / pane_from_radiograph.m11();
    for (const auto& [colour, width] : {std::pair(theme::kCanvas, 3), {theme::kGrabbed, 1}}) {
      painter.setPen(QPen(QColor(colour), width / pane_from_radiograph.m11()));
      painter.drawEllipse(ToPoint(*mouse_), radius, radius);
    }
  }
  painter.restore();
}

}  // namespace bonetrack
