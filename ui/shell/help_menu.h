#pragma once

#include <QMenu>
#include <QStackedWidget>
#include <QWidget>

namespace tourlab::ui {

class ManualWindow;
class RunLibrary;

/// Opens the manual at the topic of the current widget of `pages`, and the About dialog.
class HelpMenu : public QMenu {
  Q_OBJECT

 public:
  HelpMenu(const QStackedWidget& pages, const RunLibrary& library, QWidget* window);

  QAction* getManualAction() const { return manualAction_; }

 private:
  void showManual(int pageIndex);

  QAction* manualAction_;
  ManualWindow* manualWindow_ = nullptr;
};

}  // namespace tourlab::ui
