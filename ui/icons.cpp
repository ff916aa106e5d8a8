#include "ui/icons.h"

#include <QIconEngine>
#include <QPainter>

#include "ui/theme.h"

namespace bonetrack {
namespace {

// On a 24 x 24 grid.
void DrawGlyph(QPainter& painter, Glyph glyph) {
  const auto line = [&](const QList<QPointF>& points) { painter.drawPolyline(points); };
  const auto circle = [&](double x, double y, double r) { painter.drawEllipse(QPointF(x, y), r, r); };
  const auto arc = [&](const QRectF& box, int from, int span) { painter.drawArc(box, from * 16, span * 16); };
  const auto four_times = [&](const QList<QPointF>& points) {
    for (int side = 0; side < 4; ++side) {
      line(points);
      painter.translate(24, 0);
      painter.rotate(90);
    }
  };
  if (glyph == Glyph::kRedo || glyph == Glyph::kPrevious) painter.setTransform({-1, 0, 0, 1, 24, 0}, true);
  switch (glyph) {
    case Glyph::kOpen:
      line({{3, 19}, {3, 5}, {9, 5}, {11, 8}, {19, 8}, {19, 11}});
      return line({{3, 19}, {6, 11}, {22, 11}, {19, 19}, {3, 19}});
    case Glyph::kFile:
      line({{6, 3}, {14, 3}, {19, 8}, {19, 21}, {6, 21}, {6, 3}});
      return line({{14, 3}, {14, 8}, {19, 8}});
    case Glyph::kSave:
      line({{4, 4}, {17, 4}, {20, 7}, {20, 20}, {4, 20}, {4, 4}});
      line({{8, 4}, {8, 9}, {15, 9}, {15, 4}});
      return line({{8, 20}, {8, 14}, {16, 14}, {16, 20}});
    case Glyph::kUndo:
    case Glyph::kRedo:
      line({{8, 5}, {4, 9}, {8, 13}});
      line({{4, 9}, {15, 9}});
      arc({10, 9, 10, 10}, -90, 180);
      return line({{15, 19}, {9, 19}});
    case Glyph::kTranslate:
      four_times({{12, 12}, {12, 3}});
      return four_times({{9.5, 5.5}, {12, 3}, {14.5, 5.5}});
    case Glyph::kRotate:
      arc({4, 4, 16, 16}, 30, 300);
      return line({{19.5, 3.5}, {19.5, 8.5}, {14.5, 8.5}});
    case Glyph::kPivot:
      circle(12, 12, 6);
      circle(12, 12, 0.8);
      return four_times({{12, 2}, {12, 6}});
    case Glyph::kLink:
      painter.drawRoundedRect(QRectF(2, 8, 12, 8), 4, 4);
      return painter.drawRoundedRect(QRectF(10, 8, 12, 8), 4, 4);
    case Glyph::kSnap:
      circle(12, 12, 2.5);
      return four_times({{4, 8.5}, {4, 4}, {8.5, 4}});
    case Glyph::kFind:
      circle(10.5, 10.5, 6.5);
      return line({{15.5, 15.5}, {21, 21}});
    case Glyph::kTrack:
      line({{5.5, 16}, {9, 9.5}, {14.5, 14.5}, {18.5, 8}});
      circle(4.5, 18, 2);
      return circle(19.5, 6, 2);
    case Glyph::kOptions:
      for (const auto [knob, y] : {QPointF(9, 6), QPointF(16, 12), QPointF(8, 18)}) {
        line({{4, y}, {20, y}});
        circle(knob, y, 1.6);
      }
      return;
    case Glyph::kWorld:
      line({{12, 3}, {20, 7.5}, {20, 16.5}, {12, 21}, {4, 16.5}, {4, 7.5}, {12, 3}});
      line({{4, 7.5}, {12, 12}, {20, 7.5}});
      return line({{12, 12}, {12, 21}});
    case Glyph::kPlay:
      painter.setBrush(painter.pen().color());
      return painter.drawPolygon(QList<QPointF>{{7, 5}, {19, 12}, {7, 19}});
    case Glyph::kPause:
      painter.fillRect(QRectF(6, 5, 4, 14), painter.pen().color());
      return painter.fillRect(QRectF(14, 5, 4, 14), painter.pen().color());
    case Glyph::kPrevious:
    case Glyph::kNext:
      return line({{9, 6}, {15, 12}, {9, 18}});
    case Glyph::kSkip:
      line({{6, 6}, {12, 12}, {6, 18}});
      return line({{13, 6}, {19, 12}, {13, 18}});
    case Glyph::kFlag:
      return line({{6, 21}, {6, 4}, {19, 4}, {16, 8.5}, {19, 13}, {6, 13}});
    case Glyph::kKey:
      return four_times({{12, 5}, {19, 12}});
    case Glyph::kAdd:
      return four_times({{12, 12}, {12, 5}});
    case Glyph::kRemove:
      return line({{5, 12}, {19, 12}});
    case Glyph::kClose:
      return four_times({{12, 12}, {6.5, 6.5}});
  }
}

class GlyphEngine : public QIconEngine {
 public:
  explicit GlyphEngine(Glyph glyph) : glyph_(glyph) {}

  void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State) override {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(box.topLeft());
    painter->scale(box.width() / 24.0, box.height() / 24.0);
    const QColor colour = mode == QIcon::Disabled ? QColor(0x565c68) : QColor(theme::kText);
    painter->setPen(QPen(colour, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    DrawGlyph(*painter, glyph_);
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap result(size);
    result.fill(Qt::transparent);
    QPainter painter(&result);
    paint(&painter, result.rect(), mode, state);
    return result;
  }

  QIconEngine* clone() const override { return new GlyphEngine(glyph_); }

 private:
  Glyph glyph_;
};

}  // namespace

QIcon MakeIcon(Glyph glyph) { return QIcon(new GlyphEngine(glyph)); }

QIcon SwatchIcon(const QColor& colour) {
  QPixmap swatch(32, 32);
  swatch.fill(Qt::transparent);
  QPainter painter(&swatch);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawEllipse(5, 5, 22, 22);
  painter.end();
  QIcon icon(swatch);
  icon.addPixmap(swatch, QIcon::Selected);
  return icon;
}

}  // namespace bonetrack
