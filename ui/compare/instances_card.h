#pragma once

#include <QComboBox>
#include <vector>
#include "ui/compare/comparison_plan.h"
#include "ui/figures/chart.h"
#include "ui/figures/gap_plot.h"
#include "ui/widgets/card.h"
#include "ui/widgets/page_figures.h"
#include "ui/widgets/result_table_view.h"

namespace tourlab::ui {

/// The results on a set in four forms: the distribution of gaps, a table of instances, a table of sizes, and
/// one method against another.
class InstancesCard : public Card {
  Q_OBJECT

 public:
  InstancesCard();

  /// `results` must outlive the next call. Without an `instanceTable`, the views are emptied.
  void showResults(const MethodResults& results);
  std::vector<FigureView> listFigureViews(const QString& title) const;

 signals:
  /// `instanceIndex` is in the dataset, and `methodIndex` among the evaluations.
  void resultActivated(int instanceIndex, int methodIndex);
  void instanceSelected(int instanceIndex);

 private:
  void showScatter();
  void activateGapAt(QPointF pixel);
  /// The first model or imported method, which the inspector can show; else 0.
  int findInspectableMethod() const;

  const MethodResults* results_ = nullptr;
  GapPlot* gaps_;
  ResultTableView* instances_;
  ResultTableView* sizes_;
  Chart* scatter_;
  QComboBox* xMethod_;
  QComboBox* yMethod_;
};

}  // namespace tourlab::ui
