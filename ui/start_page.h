#pragma once

#include <QWidget>

#include "ui/menus/actions.h"

namespace bonetrack {

// What the window shows while no trial is open.
QWidget* MakeStartPage(Session& session, const Actions& actions);

}  // namespace bonetrack
