#include "ui/shell/edit_menu.h"

#include "ui/widgets/controls.h"

namespace tourlab::ui {

EditMenu::EditMenu(const QUndoStack& undoStack, const QList<QAction*>& editActions, QWidget* window)
    : QMenu(tr("&Edit"), window) {
  setWidgetNames(this, "editMenu", tr("Edit"));
  const auto addStackAction = [this](QAction* action, const QString& name, const QList<QKeySequence>& keys) {
    action->setObjectName(name);
    action->setShortcuts(keys);
    addAction(action);
  };
  addStackAction(undoStack.createUndoAction(window, tr("&Undo")), "undo", {Qt::CTRL | Qt::Key_Z});
  addStackAction(undoStack.createRedoAction(window, tr("&Redo")), "redo",
                 {Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
  addSeparator();
  addActions(editActions);
}

}  // namespace tourlab::ui
