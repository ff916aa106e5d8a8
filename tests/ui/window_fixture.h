#pragma once

#include <gtest/gtest.h>

#include <QDialog>
#include <QImage>

#include "tests/support/folders.h"
#include "ui/main_window.h"

namespace bonetrack {

// The real window, and a copy of the sample trial.
class WindowTest : public testing::Test {
 protected:
  WindowTest();

  void Launch();
  void Open(const std::filesystem::path& trial);
  // Waits for background work and for the redraw.
  void Settle();

  void Key(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
  void Trigger(const QString& action);
  void Click(QWidget* parent, const QString& text);
  void Drag(QWidget* widget, QPoint from, QPoint by);
  // `answer` is called with the next modal dialog, and must close it.
  void OnDialog(const std::function<void(QDialog&)>& answer);
  void OnFileDialog(const std::filesystem::path& path);

  CameraPane& pane(int camera = 0) { return *window_->panes().at(camera); }
  Workspace& workspace() { return session_->workspace; }
  QPoint PivotInPane(int camera = 0);
  QString Notices() const;
  PoseError ErrorAt(int bone, int frame);
  // Pictures are kept in the folder that BONETRACK_SCREENSHOTS names.
  QImage Picture(QWidget* widget, const QString& name = {});

  TempFolder folder_;
  std::filesystem::path trial_ = folder_ / "phantom.cfg";
  std::unique_ptr<Session> session_;
  std::unique_ptr<MainWindow> window_;
  int dialogs_seen_ = 0;
};

}  // namespace bonetrack
