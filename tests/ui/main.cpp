#include <gtest/gtest.h>

#include <QApplication>

#include "tests/support/folders.h"
#include "ui/main_window.h"
#include "ui/theme.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const bonetrack::TempFolder home;
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"})
    qputenv(name, home.path().c_str());
  qputenv("QT_QPA_PLATFORM", "xcb");
  bonetrack::PrepareForWindows();
  QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  QApplication application(argc, argv);
  bonetrack::theme::Apply(application);
  return RUN_ALL_TESTS();
}
