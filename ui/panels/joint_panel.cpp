#include <QtWidgets>

#include "ui/dialogs/dialogs.h"
#include "ui/panels/panels.h"
#include "ui/theme.h"
#include "ui/views/frame_axis.h"
#include "ui/widgets.h"
#include "workspace/saved_tracks.h"

namespace bonetrack {
namespace {

class JointPlot : public QWidget {
 public:
  explicit JointPlot(Session& session) : session_(session) {
    setObjectName("joint");
    session.Watch(this, [this] { update(); });
  }

 private:
  // Finding principal axes reads whole volumes, so the last ones are kept.
  std::vector<JointFrame> Compute(int reference, int moving) {
    const Workspace& workspace = session_.workspace;
    const ViewState::PerTrial& view = session_.view.trial;
    const auto question = std::tuple(workspace.shared_trial(), reference, moving, view.axes);
    if (asked_ != question)
      axes_ = ChooseJointAxes(workspace.trial().bones[reference], workspace.trial().bones[moving],
                              view.axes[0], view.axes[1]);
    asked_ = question;
    KinematicsOptions options = view.joint;
    options.axes = axes_;
    const SavedTracks tracks = TracksOf(workspace.trial(), workspace.document());
    return ComputeKinematics(MotionOf(tracks.poses[reference], tracks.fits, reference),
                             MotionOf(tracks.poses[moving], tracks.fits, moving), options);
  }

  void PaintCurves(QPainter& painter) {
    const Workspace& workspace = session_.workspace;
    const auto [reference, moving] = session_.Joint();
    const std::vector<JointFrame> frames = Compute(reference, moving);
    const FrameAxis across(session_, width());
    Box3 range;
    for (int frame = across.first(); frame <= across.last(); ++frame) {
      if (frames[frame].degrees) range.extend(*frames[frame].degrees);
    }
    if (range.isEmpty()) throw Error("No frame has poses of both bones yet.");
    const ValueAxis down(range.min().minCoeff(), range.max().maxCoeff(), 26, height() - 9);
    down.Paint(painter, "degrees", width());
    for (int frame = across.first(); frame <= across.last(); ++frame) {
      if (frames[frame].status != FitStatus::kOk)
        painter.fillRect(QRectF(across.X(frame - 0.5), 26, across.pitch(), height() - 35),
                         theme::Faded(theme::Colour(StatusColour(frames[frame].status)), 45));
    }
    across.PaintCursor(painter, workspace.frame(), height());
    painter.setRenderHint(QPainter::Antialiasing);
    QString text = Text(workspace.trial().bones[moving].name + " relative to " +
                        workspace.trial().bones[reference].name);
    QPoint place(FrameAxis::kLeft, 16);
    painter.setPen(theme::kText);
    painter.drawText(place, text);
    for (int turn = 0; turn < 3; ++turn) {
      const int axis = session_.view.trial.joint.order[turn];
      painter.setPen(QPen(theme::Colour(AxisColour(axis)), session_.view.thick_lines ? 3 : 1.5));
      const auto point = [&](int frame) {
        return QPointF(across.X(frame), down.Y((*frames[frame].degrees)[turn]));
      };
      for (int frame = across.first(); frame <= across.last(); ++frame) {
        if (frames[frame].degrees)
          painter.drawLine(frame > across.first() && frames[frame - 1].degrees ? point(frame - 1)
                                                                               : point(frame) - QPointF(2, 0),
                           point(frame));
      }
      place.rx() += painter.fontMetrics().horizontalAdvance(text) + 18;
      const std::optional<Vec3>& now = frames[workspace.frame()].degrees;
      text = QString("about %1").arg("xyz"[axis]) + (now ? QString::asprintf(" %.2f°", (*now)[turn]) : "");
      painter.drawText(place, text);
    }
  }

  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    painter.fillRect(rect(), theme::kCanvas);
    try {
      PaintCurves(painter);
    } catch (const std::exception& error) {
      painter.setPen(theme::kMuted);
      painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, error.what());
    }
  }

  void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
  void mouseMoveEvent(QMouseEvent* event) override {
    session_.workspace.SetFrame(FrameAxis(session_, width()).NearestFrame(event->position().x()));
  }

  Session& session_;
  std::tuple<std::shared_ptr<const Trial>, int, int, std::array<AxesChoice, 2>> asked_;
  JointAxes axes_;
};

}  // namespace

QWidget* MakeJointPanel(Session& session) {
  auto* plot = new JointPlot(session);
  auto* corner = new QGridLayout(plot);
  corner->setContentsMargins(0, 0, FrameAxis::kRight, 0);
  const auto edit = [&session, plot] { session.Try([&] { EditJointSettings(plot, session); }); };
  corner->addWidget(MakeIconButton(Glyph::kOptions, "Bones, axes, order and filter", edit), 0, 0,
                    Qt::AlignTop | Qt::AlignRight);
  return plot;
}

}  // namespace bonetrack
