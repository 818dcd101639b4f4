#pragma once

#include <QGridLayout>
#include <QLabel>
#include <QWidget>
#include <functional>
#include <memory>
#include <string>
#include <vector>
#include "ui/analyse/head_grid_view.h"
#include "ui/figures/chart.h"
#include "ui/models/analysis_session.h"
#include "ui/widgets/card.h"
#include "ui/widgets/page_figures.h"
#include "ui/widgets/result_table_view.h"
#include "ui/widgets/tour_grid.h"

namespace tourlab::ui {

/// One tab of the Analyse page: an analysis's finding, its plots and its table.
class AnalysisView : public QWidget {
  Q_OBJECT

 public:
  explicit AnalysisView(AnalysisKind kind);

  AnalysisKind getKind() const { return kind_; }
  AnalysisSession& getSession() { return session_; }
  const AnalysisSession::Results& getResults() const { return session_.getResults(); }

  /// `listSubjects` runs on a worker thread.
  void start(const std::function<std::vector<AnalysisSubject>()>& listSubjects,
             const std::shared_ptr<const Dataset>& dataset, const AnalysisOptions& options);
  void cancel();
  std::vector<FigureView> listFigureViews() const;

 signals:
  /// `state` is for the inspector, and lacks the model: that of the result at `resultIndex`.
  void inspectionRequested(std::size_t resultIndex, const tourlab::ui::PageState& state);

 private:
  struct ChartCard {
    Card* card;
    Chart* chart;
    std::string key = {};
  };

  void createCards();
  void layOutCards();
  void showResults();
  void showFinding();
  void showTable();
  void activateRow(int row);
  void inspectHead(std::size_t resultIndex, int headIndex);
  void inspectIntervention(std::size_t resultIndex, int index);
  void inspectDecision(int index);
  void toggleComponent(int row, bool isChecked);
  void showCombination();
  /// The index of the result whose worst decisions are shown: the last checkpoint's, or the first model's.
  std::size_t getMainResultIndex() const {
    return getResults()->back().checkpointStep ? getResults()->size() - 1 : 0;
  }

  AnalysisKind kind_;
  QString name_;  // starts the object names
  QLabel* finding_;
  QLabel* status_;
  QLabel* method_;
  QLabel* combination_;
  QGridLayout* grid_;
  std::vector<ChartCard> charts_;
  std::vector<std::pair<Card*, HeadGridView*>> headGrids_;
  TourGrid* decisions_;
  Card* decisionsCard_;
  ResultTableView* table_;
  Card* tableCard_;
  QList<Card*> shownCards_;
  std::function<std::vector<AnalysisSubject>()> listSubjects_;
  AnalysisOptions options_;
  std::vector<std::string> checkedComponents_;
  AnalysisSession session_;
  AnalysisSession combinationSession_;  // of the checked components
};

}  // namespace tourlab::ui
