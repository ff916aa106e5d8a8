#include "ui/menus/actions.h"

namespace bonetrack {

QAction* Actions::Add(QMenu* menu, const QString& name, const Look& look, const std::function<void()>& run) {
  auto* action = new QAction(look.text, window_);
  action->setObjectName(name);
  if (look.glyph) action->setIcon(MakeIcon(*look.glyph));
  action->setIconVisibleInMenu(false);
  if (!look.keys.isEmpty()) {
    action->setShortcuts(QKeySequence::listFromString(look.keys));
    action->setToolTip(QString("%1 (%2)").arg(action->iconText(), action->shortcut().toString()));
  }
  QObject::connect(action, &QAction::triggered, window_, [&session = session_, run] { session.Try(run); });
  menu->addAction(action);
  needs_.emplace_back(action, look.needs);
  return action;
}

QAction* Actions::AddSwitch(QMenu* menu, const QString& name, const Look& look,
                            const std::function<bool()>& is_on, const std::function<void()>& run) {
  QAction* action = Add(menu, name, look, run);
  action->setCheckable(true);
  session_.Watch(action, [action, is_on] { action->setChecked(is_on()); });
  return action;
}

QAction* Actions::AddSwitch(QMenu* menu, const QString& name, const Look& look, bool& value) {
  return AddSwitch(menu, name, look, [&value] { return value; }, [&value] { value = !value; });
}

void Actions::Refresh() const {
  for (const auto& [action, needs] : needs_) {
    action->setEnabled(needs == Needs::kNothing || (session_.workspace.has_trial() &&
                                                    (needs == Needs::kTrial || !session_.worker.busy())));
  }
}

}  // namespace bonetrack
