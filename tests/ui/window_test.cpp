#include <QTest>
#include <QtWidgets>
#include <fstream>

#include "io/cameras/corrections_file.h"
#include "io/disk/files.h"
#include "tests/ui/window_fixture.h"
#include "ui/widgets.h"

namespace bonetrack {
namespace {

// The mean place of the pixels that are not grey, and their number.
std::pair<QPointF, int> Coloured(const QImage& image) {
  QPointF sum;
  int count = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const QColor colour = image.pixelColor(x, y);
      if (colour.saturation() < 80 || colour.value() < 100) continue;
      sum += QPointF(x, y);
      ++count;
    }
  }
  return {sum / std::max(count, 1), count};
}

TEST_F(WindowTest, DragSnapTrackUndoSaveAndReopen) {
  Picture(window_.get(), "start");
  Open(trial_);
  Key(Qt::Key_Return);
  EXPECT_LT(ErrorAt(0, 0).distance, 0.2);
  const QPointF snapped = Coloured(Picture(&pane())).first;

  const QPoint grip = PivotInPane();
  Drag(&pane(), grip, {20, 0});
  EXPECT_LE((PivotInPane() - grip - QPoint(20, 0)).manhattanLength(), 1);
  EXPECT_GT(ErrorAt(0, 0).distance, 2);
  EXPECT_GT(Coloured(Picture(&pane())).first.x(), snapped.x() + 6);
  Picture(window_.get(), "dragged");
  Key(Qt::Key_Return);
  EXPECT_LT(ErrorAt(0, 0).distance, 0.2);
  EXPECT_NEAR(Coloured(Picture(&pane())).first.x(), snapped.x(), 1);

  Key(Qt::Key_T, Qt::ControlModifier);
  const int frames = workspace().trial().frame_count;
  EXPECT_EQ(workspace().Report().size(), 2 * frames);
  Key(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(workspace().curve(1).keys().size(), 1);
  Key(Qt::Key_Y, Qt::ControlModifier);
  EXPECT_TRUE(window_->isWindowModified());
  Key(Qt::Key_S, Qt::ControlModifier);
  EXPECT_FALSE(window_->isWindowModified());

  Launch();
  Open(trial_);
  EXPECT_EQ(Notices(), "");
  for (int frame = 0; frame < frames; ++frame) EXPECT_LT(ErrorAt(1, frame).distance, 0.2);
  EXPECT_EQ(workspace().Report().size(), 2 * frames);
  Key(Qt::Key_PageDown);
  EXPECT_EQ(workspace().frame(), 10);
  Picture(window_.get(), "tracked");
}

TEST_F(WindowTest, EscapeStopsTrackingAndKeepsFinishedFrames) {
  Open(trial_);
  session_->view.tracking.method = Method::kSimplex;
  OnDialog([](QDialog& dialog) { dialog.accept(); });
  window_->findChild<QAction*>("track_dialog")->trigger();
  ASSERT_TRUE(QTest::qWaitFor([&] { return !workspace().Report().empty(); }, 120000));
  Key(Qt::Key_Escape);
  EXPECT_LT(std::ssize(workspace().Report()), workspace().trial().frame_count);
  EXPECT_EQ(workspace().UndoLabel(), "Track");
}

TEST_F(WindowTest, DragCanKeepThePlaceInTheOtherViewAndPivotsMoveAlone) {
  Open(trial_);
  Key(Qt::Key_X);
  const QPoint other = PivotInPane(1);
  const Pose before = workspace().PoseAt(0, 0);
  Drag(&pane(), PivotInPane(), {30, 0});
  EXPECT_LE((PivotInPane(1) - other).manhattanLength(), 1);
  EXPECT_GT((workspace().PoseAt(0, 0).translation() - before.translation()).norm(), 3);
  Key(Qt::Key_Z, Qt::ControlModifier);
  Key(Qt::Key_D);
  const QPoint pivot = PivotInPane();
  Drag(&pane(), pivot, {30, 0});
  EXPECT_GT(PivotInPane().x(), pivot.x() + 20);
  EXPECT_EQ(workspace().PoseAt(0, 0).matrix(), before.matrix());
}

TEST_F(WindowTest, ReturnEntersATypedValueAndDoesNotSnap) {
  Open(trial_);
  auto* yaw = window_->findChild<QDoubleSpinBox*>("yaw");
  yaw->setFocus();
  yaw->selectAll();
  QTest::keyClicks(yaw, "5\r");
  Settle();
  EXPECT_NEAR(SixNumbersFromPose(workspace().PoseAt(0, 0))[3], 5, 1e-6);
  EXPECT_TRUE(workspace().Report().empty());
}

TEST_F(WindowTest, PointingFindsABoneWithoutAPose) {
  Open(trial_);
  const std::array places = {PivotInPane(0), PivotInPane(1)};
  Key(Qt::Key_Delete);
  ASSERT_TRUE(workspace().curve(0).empty());
  Key(Qt::Key_F, Qt::ShiftModifier);
  for (const int camera : {0, 1}) QTest::mouseClick(&pane(camera), Qt::LeftButton, {}, places[camera]);
  Settle();
  EXPECT_LT(ErrorAt(0, 0).distance, 0.2);
  EXPECT_TRUE(Notices().contains("Candidate 1"));
  Picture(window_.get(), "found");
}

TEST_F(WindowTest, TheStatusBarSaysWhenABoneIsBeingLocated) {
  Open(trial_);
  Key(Qt::Key_Delete);
  window_->findChild<QAction*>("track_bone")->trigger();
  EXPECT_TRUE(QTest::qWaitFor(
      [&] { return window_->statusBar()->findChild<QProgressBar*>()->text().startsWith("Locating"); },
      60000));
  Picture(window_.get(), "locating");
  Key(Qt::Key_Escape);
}

TEST_F(WindowTest, UnsavedWorkIsOfferedAndErrorsAreShown) {
  Open(trial_);
  Key(Qt::Key_Up);
  const Pose nudged = workspace().PoseAt(0, 0);
  Launch();
  std::ofstream(folder_ / "bad.cfg") << "Version 1.1\n";
  Open(folder_ / "bad.cfg");
  EXPECT_TRUE(Notices().contains("bad.cfg"));
  Open(trial_);
  Picture(window_.get(), "recovery");
  Click(window_.get(), "Recover");
  EXPECT_TRUE(workspace().PoseAt(0, 0).isApprox(nudged, 1e-9));
}

TEST_F(WindowTest, OverlaysAndTheWorldViewShowTheBones) {
  Open(trial_);
  Key(Qt::Key_T, Qt::ControlModifier);
  const int outlined = Coloured(Picture(&pane())).second;
  for (const Qt::Key key : {Qt::Key_2, Qt::Key_3}) {
    Key(key);
    EXPECT_GT(Coloured(Picture(&pane())).second, outlined / 2);
    Picture(window_.get(), QString("overlay%1").arg(QChar(key)));
  }
  Key(Qt::Key_1);
  Key(Qt::Key_H);
  EXPECT_LT(Coloured(Picture(&pane())).second, outlined);
  EXPECT_GT(Coloured(Picture(&pane())).second, 300) << "the handles are drawn over the picture";
  Key(Qt::Key_H);
  Key(Qt::Key_V);
  ASSERT_TRUE(QTest::qWaitFor([&] { return !session_->Fields().empty(); }, 60000));
  Settle();
  auto* world = window_->findChild<QWidget*>("world");
  const QImage first = Picture(world);
  EXPECT_GT(Coloured(first).second, 3000);
  Key(Qt::Key_Home);
  EXPECT_NE(Picture(world), first);
  Trigger("distance_colours");
  for (QTabBar* tabs : window_->findChildren<QTabBar*>()) tabs->setCurrentIndex(1);
  Settle();
  Picture(window_.get(), "world");
}

TEST_F(WindowTest, CorrectionsAreToldDrawnAndKept) {
  Open(trial_);
  const QPointF drawn = Coloured(Picture(&pane(1))).first;
  const QPoint grip = PivotInPane(1);
  WriteCorrections(folder_ / "day.json", workspace().trial(),
                   {{}, {0.25, PoseFromSixNumbers({0, 0, 0, 0, 1, 0})}});
  OnFileDialog(folder_ / "day.json");
  Trigger("load_corrections");
  Key(Qt::Key_S, Qt::ControlModifier);

  Launch();
  Open(trial_);
  EXPECT_TRUE(Notices().contains("a delay of 0.25 frames (later than camera 1), a turn of 1.000°"))
      << Notices().toStdString();
  Picture(window_.get(), "corrected");
  OnFileDialog(folder_ / "copy.json");
  Click(window_.get(), "Save for other trials");
  EXPECT_TRUE(ReadCorrections(folder_ / "copy.json", workspace().trial()) == workspace().corrections());
  EXPECT_GT(PivotInPane(1).x(), grip.x() + 30);
  EXPECT_GT(Coloured(Picture(&pane(1))).first.x(), drawn.x() + 30);

  OnDialog([this](QDialog& dialog) {
    Click(&dialog, "Take the cameras as calibrated");
    dialog.accept();
  });
  Trigger("track_dialog");
  EXPECT_TRUE(workspace().corrections().empty());
  EXPECT_FALSE(Notices().contains("a turn of"));
  EXPECT_LT(ErrorAt(0, 5).distance, 0.2);
  Key(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_TRUE(Notices().contains("a turn of"));
}

TEST_F(WindowTest, APaintedMaskIsShownAndTakesEffectInTracking) {
  Open(trial_);
  Key(Qt::Key_M);
  const QPoint grip = PivotInPane(1);
  const Pose before = workspace().PoseAt(0, 0);
  const auto tinted = [&](QPoint place) {
    const QColor colour = Picture(&pane(1)).pixelColor(place);
    return colour.red() > colour.green() + 50 && colour.blue() >= colour.green();
  };
  Drag(&pane(1), grip - QPoint(150, 0), {300, 0});
  EXPECT_EQ(workspace().PoseAt(0, 0).matrix(), before.matrix());
  const Vec2 pixel = workspace().trial().cameras[1].Project(before * workspace().pivot(0).translation());
  EXPECT_EQ((*workspace().document().masks.at(1))(qRound(pixel.x()), qRound(pixel.y())), 0);
  Key(Qt::Key_M, Qt::ShiftModifier);
  Drag(&pane(1), grip + QPoint(100, -30), {0, 60});
  EXPECT_TRUE(tinted(grip - QPoint(100, 0)));
  EXPECT_FALSE(tinted(grip + QPoint(100, 0)));
  Picture(window_.get(), "mask");
  Key(Qt::Key_Escape);
  EXPECT_EQ(Notices(), "");

  workspace().PaintMask(1, {{{0, 0}}, 1000});
  for (int run = 0; run < 2; ++run) {
    Key(Qt::Key_Return);
    EXPECT_EQ(workspace().fits(0).at(0).camera_costs.at(1), kUnseenCost);
  }
  EXPECT_TRUE(session_->StatusText(0, 0).contains("in depth"));
  Trigger("discard_masks");
  Key(Qt::Key_Return);
  EXPECT_LT(workspace().fits(0).at(0).camera_costs.at(1), 1);
}

TEST_F(WindowTest, EveryDialogOpensAndFitsASmallScreen) {
  Open(trial_);
  for (const QString& name :
       QString("new track_dialog export range settings export_joint diagnostics shortcuts about")
           .split(' ')) {
    const int before = dialogs_seen_;
    OnDialog([&](QDialog& dialog) {
      Picture(&dialog, "dialog_" + name);
      for (QTabWidget* tabs : dialog.findChildren<QTabWidget*>()) tabs->setCurrentIndex(1);
      for (QToolButton* disclosure : dialog.findChildren<QToolButton*>()) disclosure->setChecked(true);
      QTest::qWait(50);
      const QImage picture = Picture(&dialog, "dialog_" + name + "_more");
      EXPECT_LT(picture.height(), 720) << name.toStdString();
      dialog.reject();
    });
    Trigger(name);
    EXPECT_EQ(dialogs_seen_, before + 1) << name.toStdString();
  }
}

TEST_F(WindowTest, ExportsAreWritten) {
  Open(trial_);
  Key(Qt::Key_T, Qt::ControlModifier);
  const std::map<QString, std::string> expected = {{"export_report", "<svg"},
                                                   {"export_status", "upper,ok"},
                                                   {"export_xmalab", "upper_R11"},
                                                   {"export_joint", "rx_deg"},
                                                   {"write_batch", "<Batch"}};
  for (const auto& [action, text] : expected) {
    const std::filesystem::path path = folder_ / (action.toStdString() + ".txt");
    if (action == "export_joint") {
      OnDialog([&](QDialog& dialog) {
        OnFileDialog(path);
        dialog.accept();
      });
    } else {
      OnFileDialog(path);
    }
    Trigger(action);
    EXPECT_TRUE(QTest::qWaitFor([&] { return std::filesystem::exists(path); }, 20000))
        << Notices().toStdString();
    EXPECT_NE(ReadTextFile(path).find(text), std::string::npos);
  }
}

TEST_F(WindowTest, RealWristIsDrawnAtTwoSizes) {
  if (!RealDataFolder()) GTEST_SKIP() << "BONETRACK_TEST_DATA is not set";
  for (const auto& entry : std::filesystem::directory_iterator(*RealDataFolder() / "wrist")) {
    const std::filesystem::path name = entry.path().filename();
    std::filesystem::create_directories(folder_ / "wrist");
    std::filesystem::create_symlink(entry.path(),
                                    folder_ / "wrist" / (name == "Reference" ? "Tracking" : name));
  }
  std::filesystem::copy_file(folder_ / "wrist/wrist.cfg", folder_ / "wrist/copy");
  std::filesystem::rename(folder_ / "wrist/copy", folder_ / "wrist/wrist.cfg");
  Open(folder_ / "wrist/wrist.cfg");
  for (const QSize size : {QSize(1920, 1080), QSize(1366, 768)}) {
    window_->resize(size);
    Key(Qt::Key_Z);
    EXPECT_EQ(Picture(window_.get(), QString("wrist%1").arg(size.width())).size(), size);
    EXPECT_GT(Coloured(Picture(&pane(1))).second, 1000);
  }
}

}  // namespace
}  // namespace bonetrack
