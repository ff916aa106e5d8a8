#pragma once

#include <QWidget>

#include "ui/session.h"

namespace bonetrack {

// A picture of the bones with the current one's handles over it.
class ViewPane : public QWidget {
 public:
  // In the widget's coordinates.
  virtual Camera View() const = 0;
  void Redraw();

 protected:
  ViewPane(Session& session, bool use_gl);

  virtual void PaintPicture(QPainter& painter) = 0;
  // With OpenGL: what lies under that, or 0.
  virtual unsigned Texture() const { return 0; }
  // A drag that is on no handle, and a turn of the wheel.
  virtual void Navigate(Qt::MouseButton button, const Vec2& move) = 0;
  virtual void Zoom(double factor, const Vec2& about) = 0;
  virtual void ResetView() = 0;
  // Whether it is redrawn at each move of a drag in another pane, too.
  virtual bool FollowsAllDrags() const { return false; }
  // Returns true if it took the press.
  virtual bool Press(const Vec2& /*pixel*/) { return false; }
  // The place from which a dragged bone should seem to stay still.
  virtual std::optional<Vec3> Guide() const { return std::nullopt; }

  static void PaintCaption(QPainter& painter, const QString& text);
  void PaintMessage(QPainter& painter, const QString& text) const;

  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

  Session& session_;

 private:
  struct Drag {
    Manipulator manipulator;
    Handle handle;
    Vec2 from;
    int bone;
    int frame;
    Pose lab_from_bone;
    Pose bone_from_pivot;
    Gesture gesture;
  };

  std::optional<Manipulator> Handles() const;
  void Paint(QPainter& painter);

  QWidget* canvas_;
  std::optional<Drag> drag_;
  std::optional<Handle> hovered_;
  Qt::MouseButton navigating_ = Qt::NoButton;
  Vec2 mouse_ = Vec2::Zero();
};

}  // namespace bonetrack
