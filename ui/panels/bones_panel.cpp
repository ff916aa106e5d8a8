#include <QtWidgets>

#include "ui/panels/panels.h"
#include "ui/theme.h"
#include "ui/widgets.h"

namespace bonetrack {

QWidget* MakeBonesPanel(Session& session) {
  auto* list = new QListWidget;
  list->setObjectName("bones");
  list->setFocusPolicy(Qt::NoFocus);
  list->setMinimumHeight(50);
  list->setToolTip("Click a bone to work on it. The tick only hides it; it can still be tracked.");
  Workspace& workspace = session.workspace;
  QObject::connect(list, &QListWidget::itemPressed, list,
                   [&workspace, list](QListWidgetItem* item) { workspace.SetBone(list->row(item)); });
  QObject::connect(list, &QListWidget::itemChanged, list, [&workspace, list](QListWidgetItem* item) {
    workspace.SetVisible(list->row(item), item->checkState() == Qt::Checked);
  });
  session.Watch(list, [&workspace, list] {
    const QSignalBlocker quiet(list);
    while (list->count() > workspace.bone_count()) delete list->item(list->count() - 1);
    for (int bone = 0; bone < workspace.bone_count(); ++bone) {
      if (bone == list->count()) new QListWidgetItem(SwatchIcon(theme::Colour(BoneColour(bone))), "", list);
      list->item(bone)->setText(Text(workspace.trial().bones[bone].name) +
                                (workspace.curve(bone).empty() ? "  (no pose)" : ""));
      list->item(bone)->setCheckState(workspace.visible(bone) ? Qt::Checked : Qt::Unchecked);
    }
    list->setCurrentRow(workspace.bone());
  });
  return list;
}

}  // namespace bonetrack
