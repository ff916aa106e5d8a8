#include <QtWidgets>

#include "core/version.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/widgets.h"

namespace bonetrack {

void ShowDiagnostics(QWidget* parent, Session& session) {
  const Display& display = session.display;
  const std::vector<DeviceInfo> devices = ListDevices();
  FormDialog dialog(parent, "Devices and diagnostics", devices.empty() ? "" : "Use This Device");
  const auto add_fact = [&](const QString& label, const QString& text) {
    dialog.Add(label, MakeParagraph(text))->setFixedWidth(380);
  };
  const std::optional<DeviceInfo>& info = display.device_info();
  add_fact("OpenCL", info ? Text(info->name + "\n" + info->platform + ", driver " + info->driver)
                     : display.problem().empty() ? "Starting…"
                                                 : Text(display.problem()));
  add_fact("OpenGL", display.has_gl() ? display.gl_renderer() : "Not available");
  if (info)
    add_fact("Pictures", display.shared() ? "Shared: they stay on the graphics card."
                                          : "Copied through main memory. " + Text(display.why_copying()) +
                                                " Results are the same either way.");
  if (devices.empty()) {
    dialog.Run();
    return;
  }
  QStringList names;
  for (const DeviceInfo& device : devices)
    names << QString("%1: %2 (%3)")
                 .arg(QString::number(device.index), Text(device.name), device.gpu ? "GPU" : "CPU");
  QComboBox* choice = dialog.Add("Device", MakeChoice(names, info ? info->index : 0));
  QCheckBox* share = dialog.Add(
      " ", MakeCheck("Try to share pictures with OpenGL", QSettings().value(kShareKey, true).toBool()));
  dialog.Run([&] {
    QSettings().setValue(kShareKey, share->isChecked());
    QSettings().setValue(kDeviceKey, Text(devices.at(choice->currentIndex()).name));
    session.ChooseDevice(std::to_string(choice->currentIndex()), share->isChecked());
  });
}

void ShowShortcuts(QWidget* window) {
  auto* tree = new QTreeWidget;
  tree->setHeaderHidden(true);
  tree->setColumnCount(2);
  tree->setMinimumSize(560, 460);
  tree->setColumnWidth(0, 320);
  auto* mouse = new QTreeWidgetItem(tree, {"Mouse"});
  for (const QStringList& row :
       std::initializer_list<QStringList>{{"Move or turn the bone", "Drag a handle"},
                                          {"The same, straight across or down", "Shift + drag"},
                                          {"Move along the line of sight", "Right-drag the middle handle"},
                                          {"Zoom", "Wheel"},
                                          {"Pan; in the world view, orbit", "Drag elsewhere, or Ctrl + drag"},
                                          {"Pan the world view", "Middle-drag"},
                                          {"Show everything", "Double-click"},
                                          {"Select keys", "Drag a box on the curves"},
                                          {"Change keys, or move them in time", "Drag a key"}}) {
    new QTreeWidgetItem(mouse, row);
  }
  for (const QAction* title : window->findChild<QMenuBar*>()->actions()) {
    auto* group = new QTreeWidgetItem(tree, {title->iconText()});
    for (const QAction* action : title->menu()->actions()) {
      if (!action->shortcut().isEmpty())
        new QTreeWidgetItem(group, {action->iconText(), action->shortcut().toString()});
    }
    group->setHidden(group->childCount() == 0);
  }
  tree->expandAll();
  FormDialog dialog(window, "Keys and mouse", "");
  dialog.Add("", tree);
  dialog.Run();
}

void ShowAbout(QWidget* parent) {
  FormDialog dialog(parent, "About Bonetrack", "");
  dialog.Add("", MakeLabel("Bonetrack " + Text(Version()), "title"));
  dialog.Add(
      "",
      MakeParagraph(
          "Tracks bones and implants in biplane X-ray video.\n\nIts own code is under the "
          "BSD 3-Clause licence. It uses Qt, VTK, ITK, Eigen, GLib, oneTBB and pocketfft, under theirs."));
  dialog.Run();
}

}  // namespace bonetrack
