#pragma once

#include <QLabel>
#include <QProgressBar>

#include "ui/sweep/sweep_views.h"

namespace tourlab::ui {

class SweepDialog;

/// Starts, pauses and resumes sweeps, and shows the live results of one.
class SweepPage : public Page {
  Q_OBJECT

 public:
  SweepPage(SweepLibrary& library, const SharedActions& shared);

  QList<QAction*> getMenuActions() const override;
  std::vector<Job*> getJobs() override { return views_->getJobs(); }
  PageState saveState() const override;
  void restoreState(const PageState& state) override;
  /// Opens the dialog for a new sweep; `base` supplies the fixed parameters.
  void openNewSweepDialog(const Config& base);

  bool hasResults() const override {
    return library_.getDisplayedSweep() && views_->getAnalysis() != nullptr;
  }
  bool hasFigure() const override { return hasResults() && views_->getAnalysis()->slice.hasScores(); }
  std::vector<ExportableFigure> getFigures() override { return views_->getFigures(); }
  std::vector<FileExport> getTableExports() const override { return views_->listTableExports(); }
  std::filesystem::path getDirectory() const override {
    return library_.getDisplayedSweep() ? library_.getDisplayedSweep()->directory.getPath() : "";
  }

 signals:
  void newRequested();
  void runRequested(const std::filesystem::path& run);
  void settingsRequested(const tourlab::Config& config);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  QLayout* makeHeader(const SharedActions& shared);
  QWidget* makePlaceholder();
  void addSelectionControls();
  void listSweeps();
  void showSweep();
  void showState();
  QString formatState() const;
  void openSeedsDialog();
  void selectRun(const RunSet& runs);
  /// Null if no run is selected.
  const SweepRun* findSelectedRun() const;
  void showSelection();

  SweepLibrary& library_;
  QAction* newAction_;
  QAction* pauseAction_;
  QAction* stopAction_;
  QAction* resumeAction_;
  QAction* addSeedsAction_;
  QAction* openRunAction_;
  QAction* useSettingsAction_;
  QLabel* titleLabel_;
  QMenu* sweepMenu_;
  QToolButton* sweepMenuButton_;
  QLabel* stateLabel_;
  QProgressBar* progressBar_;
  QLabel* selectionLabel_;
  SweepViews* views_;
  QWidget* placeholder_;
  PageState pendingState_;  // restored once its sweep has been read
  SweepDialog* dialog_ = nullptr;
  std::string selectedRunName_;
};

}  // namespace tourlab::ui
