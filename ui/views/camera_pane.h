#pragma once

#include "ui/views/mask_layer.h"
#include "ui/views/view_pane.h"

namespace bonetrack {

// One camera's radiograph with the bones over it.
class CameraPane : public ViewPane {
 public:
  // `panes` lists this one and its fellows.
  CameraPane(Session& session, int camera, const std::vector<CameraPane*>& panes);

  Camera View() const override;
  void ResetView() override;
  // Fills the pane with the visible bones.
  void ZoomToBones();
  int pictures_drawn() const { return pictures_drawn_; }

 private:
  unsigned Texture() const override;
  void PaintPicture(QPainter& painter) override;
  void Navigate(Qt::MouseButton button, const Vec2& move) override;
  void Zoom(double factor, const Vec2& about) override;
  bool FollowsAllDrags() const override { return true; }
  bool Press(const Vec2& pixel) override;
  std::optional<Vec3> Guide() const override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

  Camera Corrected(int camera) const;  // as the active set has it
  double Scale() const;                // of the widget's pixels to the radiograph's
  Vec2 ToRadiograph(const Vec2& pixel) const;
  Vec2 FromRadiograph(const Vec2& pixel) const;
  std::vector<ShownBone> ShownBones() const;
  void Render(Viewer& viewer);
  // Returns false if there is nothing to show.
  bool RenderIfChanged();

  const std::vector<CameraPane*>& panes_;
  std::shared_ptr<const Trial> trial_;
  int index_;
  const Camera& camera_;  // as calibrated, for its size
  double zoom_ = 1;
  Vec2 centre_;  // the radiograph's pixel in the middle of the pane
  MaskLayer mask_;

  // The last picture, which is kept while only the handles change.
  std::optional<std::tuple<uint64_t, double, Vec2, QSize>> rendered_;
  Display::Shown shown_;
  QRectF place_;
  QString caption_;
  std::string problem_;

  int pictures_drawn_ = 0;
};

}  // namespace bonetrack
