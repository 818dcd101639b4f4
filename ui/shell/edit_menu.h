#pragma once

#include <QMenu>
#include <QUndoStack>
#include <QWidget>

namespace tourlab::ui {

/// Undo and redo of the cities' edits, followed by `editActions`.
class EditMenu : public QMenu {
  Q_OBJECT

 public:
  EditMenu(const QUndoStack& undoStack, const QList<QAction*>& editActions, QWidget* window);
};

}  // namespace tourlab::ui
