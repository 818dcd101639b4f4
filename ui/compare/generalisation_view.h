#pragma once

#include <QLineEdit>
#include <QSpinBox>

#include "ui/compare/comparison_plan.h"
#include "ui/compare/comparison_tree.h"
#include "ui/figures/overlay_plot.h"
#include "ui/models/cities.h"
#include "ui/widgets/card.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

/// Models and solvers on generated test sets of several sizes and distributions.
class GeneralisationView : public Page {
  Q_OBJECT

 public:
  explicit GeneralisationView(Cities& cities);

  void startComparison(const ComparisonPlan& plan);
  Job& getComparisonJob() { return comparisonJob_; }
  /// True while it makes one of its test sets the open dataset.
  bool isOpeningSet() const { return isOpeningSet_; }

  bool hasResults() const override { return !results_.empty(); }
  bool hasFigure() const override { return !plot_->getSeries().empty(); }
  std::vector<ExportableFigure> getFigures() override;
  std::vector<FileExport> getTableExports() const override;

  PageState saveState() const override;
  void restoreState(const PageState& state) override;

 private:
  using Results = std::vector<std::pair<InstanceSpec, MethodResults>>;

  /// Throws InputError if no set is selected or a size is not a positive integer.
  std::vector<InstanceSpec> getTestSets() const;
  void showResults();
  void showPlot();
  /// Opens the row's test set, and inspects its model on the instance with the largest gap.
  void openRow(const QModelIndex& index);

  Cities& cities_;
  QLineEdit* sizes_;
  QSpinBox* count_;
  QList<QAction*> distributions_;
  QLabel* verdict_;
  QComboBox* plottedDistribution_;
  OverlayPlot* plot_;
  ComparisonTree* table_;
  Card* plotCard_;
  Card* tableCard_;
  Results results_;
  bool isOpeningSet_ = false;
  Job openJob_;
  Job comparisonJob_;
};

}  // namespace tourlab::ui
