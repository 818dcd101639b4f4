#pragma once

#include <QMainWindow>
#include <QStackedWidget>

#include "ui/models/cities.h"
#include "ui/models/sweep_library.h"
#include "ui/shell/navigation_history.h"
#include "ui/shell/window_session.h"

namespace tourlab::ui {

class AnalysePage;
class ComparePage;
class FileMenu;
class InspectPage;
class MessageBar;
class ModeBar;
class PresentationController;
class RunList;
class StartPage;
class SweepPage;
class TrainPage;
class ViewActions;
class ViewSequence;

/// Owns the models and connects them to the pages, panels and menus. Closing it stops the current run or
/// sweep, and the destructor waits until that is saved.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(const std::filesystem::path& workspace);
  ~MainWindow() override;

  void openPath(const QString& path);
  PageId getCurrentPageId() const { return static_cast<PageId>(pages_->currentIndex()); }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void showEvent(QShowEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void addPages();
  void connectPages();
  void addRunList();
  void addMenus();
  bool confirmUnsavedEdits();
  void showNotice(const QString& text);
  void connectViewSequence();

  Page* getPage(PageId id) const { return static_cast<Page*>(pages_->widget(static_cast<int>(id))); }
  Location getLocation() const { return {getCurrentPageId(), getPage(getCurrentPageId())->saveState()}; }
  WindowSession getSession() { return {this, pages_, {showRuns_, showParameters_}, library_.getWorkspace()}; }
  /// Records the current location for Back, unless nothing would change.
  void navigateTo(PageId page, const PageState& state = {});
  void showLocation(const Location& location);
  void updatePageControls();

  RunLibrary library_;
  SweepLibrary sweeps_;
  Cities cities_;
  NavigationHistory history_;
  ViewActions* viewActions_;
  FileMenu* fileMenu_;
  MessageBar* messageBar_;
  ModeBar* modeBar_;
  QStackedWidget* pages_;
  ViewSequence* viewSequence_;
  PresentationController* presentation_;
  QAction* back_;
  QAction* forward_;
  QAction* showRuns_;
  QAction* showParameters_;
  QList<QAction*> pageActions_;
  StartPage* startPage_ = nullptr;
  TrainPage* trainPage_ = nullptr;
  InspectPage* inspectPage_ = nullptr;
  ComparePage* comparePage_ = nullptr;
  SweepPage* sweepPage_ = nullptr;
  AnalysePage* analysePage_ = nullptr;
  RunList* runList_ = nullptr;
};

}  // namespace tourlab::ui
