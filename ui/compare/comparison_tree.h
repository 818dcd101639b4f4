#pragma once

#include <QComboBox>
#include <QTreeWidget>

#include "ui/compare/comparison_plan.h"

namespace tourlab::ui {

QString formatSeconds(double seconds);

/// One row for each method: its length, gap, paired difference and time.
class ComparisonTree : public QTreeWidget {
  Q_OBJECT

 public:
  /// The baseline's combo box is named `name`Baseline.
  ComparisonTree(const QString& name, const QString& description);

  /// Removes all rows. The interval and difference columns are visible only if `isSet`.
  void resetColumns(const QString& reference, bool isSet);
  /// If `heading` is not empty, the rows become its children.
  void addComparison(const MethodResults& results, const QString& heading = {});

  /// Selects the baseline among the methods that have been added. The caller places it in a layout.
  QComboBox* getBaselineBox() const { return baselineBox_; }
  /// The chosen method, if `comparison` has it, and else the default one.
  const Evaluation& getBaseline(const Comparison& comparison) const;

  QSize sizeHint() const override;

 signals:
  void baselineChanged();

 private:
  QComboBox* baselineBox_;
  QString baselineName_;  // empty for the default
};

}  // namespace tourlab::ui
