#pragma once

#include <QComboBox>
#include <QSplitter>

#include <memory>

#include "ui/models/sweep_library.h"
#include "ui/sweep/sweep_analysis.h"
#include "ui/widgets/page.h"

class QTabBar;

namespace tourlab::ui {

class Card;
class ConclusionsView;
class ResultView;
class SweepPlots;

/// A sweep's conclusions, plots and table. They are computed in the background, from one selection.
class SweepViews : public QSplitter {
  Q_OBJECT

 public:
  SweepViews();

  /// Another sweep resets the selection.
  void setSweep(const std::shared_ptr<const SweepLibrary::Snapshot>& sweep);
  /// What is displayed; null until the first analysis is complete. Signals refer to the runs of its schedule.
  const SweepAnalysis* getAnalysis() const { return analysis_.get(); }
  /// The card of the table, whose footer the page completes.
  Card& getTableCard() const { return *tableCard_; }
  QList<QAction*> getMenuActions() const { return {scoreAction_, showAllAction_}; }
  std::vector<Job*> getJobs() { return {&scoreJob_, &historyJob_}; }

  /// Visible figures come first.
  std::vector<ExportableFigure> getFigures() const;
  std::vector<FileExport> listTableExports() const;

  PageState savePageState() const;
  void restorePageState(const PageState& state);

 signals:
  void runsSelected(const tourlab::RunSet& runs);
  /// Emitted on a double click or Enter.
  void runsActivated(const tourlab::RunSet& runs);
  void analysisChanged();
  void failed(const QString& message);

 private:
  Card* makeConclusionsCard();
  Card* makeTableCard();
  SweepInput makeInput() const;
  void readHistory();
  void startAnalysis();
  void showAnalysis(SweepAnalysis analysis);
  void listProblems();
  void scoreOtherSizes();

  std::shared_ptr<const SweepLibrary::Snapshot> sweep_;
  std::shared_ptr<const SweepHistory> history_;
  std::shared_ptr<const SweepAnalysis> analysis_;
  SweepSelection selection_;
  bool showsStoredSets_ = false;
  QAction* scoreAction_;
  QAction* showAllAction_;
  QComboBox* metricBox_;
  QComboBox* problemBox_;
  QTabBar* tableKindBar_;
  ConclusionsView* conclusionsView_;
  SweepPlots* plots_;
  ResultView* tableView_;
  Card* tableCard_;
  Job historyJob_;
  Job analysisJob_;
  Job scoreJob_;
};

}  // namespace tourlab::ui
