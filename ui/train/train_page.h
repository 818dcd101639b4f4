#pragma once

#include <QLabel>
#include <QStackedWidget>
#include <QTimer>

#include <QTabBar>
#include "ui/models/cities.h"
#include "ui/models/run_library.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

class NewRunView;
class ParameterPanel;
class RunOverview;
class NetworkView;
class UpdateView;

/// The selected run's numbers, curves, tours and parameters, or the preparation of a new run.
class TrainPage : public Page {
  Q_OBJECT

 public:
  TrainPage(RunLibrary& library, Cities& cities, const SharedActions& shared);

  ParameterPanel& getParameterPanel() const { return *parameters_; }
  QAction* getNewRunAction() const { return newRun_; }

  bool hasResults() const override;
  bool hasFigure() const override;
  std::vector<ExportableFigure> getFigures() override;
  std::vector<FileExport> getTableExports() const override;
  std::filesystem::path getDirectory() const override {
    return hasResults() ? library_.getSelectedRecord()->directory.getPath() : "";
  }
  /// An empty run stands for a new run.
  PageState saveState() const override;
  void restoreState(const PageState& state) override;
  /// For a new run, it adds the form's settings.
  PageState saveViewState() const override;
  void setPresenting(bool isPresenting) override;
  /// On the Update tab, it takes a training step.
  void advanceStep(int offset) override;
  QList<QAction*> getMenuActions() const override;
  std::vector<Job*> getJobs() override;

 signals:
  /// The user has started a new run.
  void runStarting();

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  enum Tab : std::uint8_t { OverviewTab, UpdateTab, NetworkTab };

  void connectTabs();
  void updateTabs();
  QLayout* makeHeader(const SharedActions& shared);
  void connectActions();
  void startOrContinue(bool isSingleStep);
  void openForkDialog();
  void updateActions();
  void updateHeader();
  void requestRedraw();
  void redraw();

  RunLibrary& library_;
  QAction* newRun_;
  QAction* start_;
  QAction* pause_;
  QAction* step_;
  QAction* stop_;
  QAction* resume_;
  QAction* inspect_;
  QAction* reuse_;
  std::map<const QAction*, QToolButton*> buttons_;
  QWidget* exportButton_ = nullptr;
  QLabel* title_;
  QLabel* subtitle_;
  QLabel* summary_;
  RunOverview* overview_;
  NewRunView* newRunView_;
  UpdateView* update_;
  NetworkView* network_;
  QTabBar* tabs_;
  QList<QAction*> tabActions_;
  bool wasPanelVisible_ = true;  // before a presentation
  QStackedWidget* body_;
  ParameterPanel* parameters_;
  std::filesystem::path requestedRun_;  // while it is being opened
  QTimer redrawTimer_;
  bool needsRedraw_ = true;
  Job forkJob_;
};

}  // namespace tourlab::ui
