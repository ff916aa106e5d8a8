#pragma once

#include <QWidget>

#include "ui/session.h"

namespace bonetrack {

// A row for each bone, coloured by the status of its frames. Clicking chooses a bone and a frame.
class StatusStrip : public QWidget {
 public:
  explicit StatusStrip(Session& session);

 private:
  int RowHeight() const;
  int BoneAt(double y) const;

  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  bool event(QEvent* event) override;

  Session& session_;
};

}  // namespace bonetrack
