#pragma once

#include "ui/compare/comparison_plan.h"
#include "ui/compare/comparison_tree.h"
#include "ui/models/cities.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/page.h"
#include "ui/widgets/tour_grid.h"

namespace tourlab::ui {

class Card;
class ComparisonVerdict;
class InstancesCard;

/// Models and solvers on the open instance or test set: a table, the tours side by side, and the gaps.
class MethodsView : public Page {
  Q_OBJECT

 public:
  MethodsView(Cities& cities, const SharedActions& shared);

  void startComparison(ComparisonPlan plan);
  Job& getComparisonJob() { return comparisonJob_; }

  bool hasResults() const override { return !results_.comparison.evaluations.empty(); }
  bool hasFigure() const override {
    return hasResults() && (results_.instanceTable || !cities_.getInstance()->points.empty());
  }
  bool hasTour() const override { return hasResults() && findComparedIndex(); }
  bool hasOpenedTours() const { return !cities_.getOpenedTours().empty(); }
  std::vector<ExportableFigure> getFigures() override;
  std::vector<FileExport> getTableExports() const override;
  /// Of the method that is selected in the table.
  FileExport getTourExport() const override;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void addOpenedTours();
  void applyInstanceReference();
  void showResults();
  void showTours();
  /// Opens a model's decoding of the current instance, or forces the inspector's model along an imported
  /// tour. A solver has neither.
  void inspectMethod(int index);
  /// The current instance's index among those that every method solved, if it is one.
  std::optional<std::size_t> findComparedIndex() const;

  Cities& cities_;
  ComparisonVerdict* verdict_;
  ComparisonTree* table_;
  Banner* skipped_ = new Banner(Banner::Severity::Warning);
  TourGrid* tours_;
  Card* tableCard_;
  InstancesCard* gapsCard_;
  Card* toursCard_;
  MethodResults results_;
  std::vector<std::string> uncheckedTours_;
  Job comparisonJob_;
};

}  // namespace tourlab::ui
