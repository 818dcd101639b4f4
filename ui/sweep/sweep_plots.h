#pragma once

#include <QComboBox>
#include <QStackedWidget>

#include <memory>

#include "ui/sweep/sweep_analysis.h"
#include "ui/widgets/card.h"
#include "ui/widgets/page_figures.h"

class QTabBar;

namespace tourlab::ui {

class ParallelPlot;
class PivotMap;
class ResultView;
class TestSetsBar;

/// The card with a tab for each plot of a sweep. It edits its part of the page's selection.
class SweepPlots : public Card {
  Q_OBJECT

 public:
  /// `selection` must outlive the card.
  SweepPlots(SweepSelection& selection, QAction* scoreAction);

  void showAnalysis(const std::shared_ptr<const SweepAnalysis>& analysis, bool isHistoryPending);
  void clearBrushes();
  TestSetsBar& getTestSetsBar() const { return *testSetsBar_; }
  /// The visible figure comes first. `inputOptions` are the page's --outcome and --only.
  std::vector<FigureView> listFigureViews(const FigureOptions& inputOptions) const;
  /// The table of the current tab, if it has one; it takes priority while it is displayed as a table.
  void addTableExport(std::vector<FileExport>& exports) const;

 signals:
  void selectionChanged();
  void runsSelected(const tourlab::RunSet& runs);
  void runsActivated(const tourlab::RunSet& runs);

 private:
  void connectControls();
  void connectViews();
  void showControls();
  /// Returns the widget that shows the tab, and sets the note and the hint.
  QWidget* showTab(bool isHistoryPending);
  QWidget* showMessage(const QString& message);
  QWidget* showTable(const ResultTable& table);

  SweepSelection& selection_;
  std::shared_ptr<const SweepAnalysis> analysis_;
  QTabBar* tabs_;
  QWidget* controls_;
  QLabel* groupLabel_;
  QComboBox* groupBox_;
  QComboBox* distributionBox_;
  QComboBox* rowKeyBox_;
  QLabel* columnLabel_;
  QComboBox* columnKeyBox_;
  QComboBox* studyTableBox_;
  QTabBar* formBar_;
  TestSetsBar* testSetsBar_;
  QStackedWidget* stack_;
  QLabel* messageLabel_;
  OverlayPlot* curvesPlot_;
  PivotMap* pivotMap_;
  IntervalPlot* effectsPlot_;
  QWidget* effectsArea_;
  ParallelPlot* parallelPlot_;
  IntervalPlot* timePlot_;
  OverlayPlot* sizesPlot_;
  ResultView* tableView_;
  QLabel* noteLabel_;
};

}  // namespace tourlab::ui
