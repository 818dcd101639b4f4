#pragma once

#include <QStackedWidget>
#include <QWidget>
#include <filesystem>
#include "ui/widgets/page.h"

namespace tourlab::ui {

/// The state of the window that the application's settings keep from one start to the next.
struct WindowSession {
  QWidget* window = nullptr;
  /// Its widgets are Pages, in the order of PageId.
  QStackedWidget* pages = nullptr;
  /// Checkable actions that show panels. Each object name is a settings key.
  QList<QAction*> panelActions;
  std::filesystem::path workspace;

  void saveState() const;
  /// Returns the page to show. The pages' states are restored only for the workspace that saved them, since
  /// another has other runs and sweeps.
  PageId restoreState() const;
};

}  // namespace tourlab::ui
