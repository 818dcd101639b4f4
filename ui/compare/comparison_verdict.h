#pragma once

#include <QLabel>

#include "ui/compare/comparison_plan.h"
#include "ui/widgets/headline_number.h"

namespace tourlab::ui {

/// A title that wraps, and never widens its layout.
QLabel* makeVerdictLabel(const QString& objectName);

/// Says which method is better: a sentence, and the best model, the best solver and the fastest method.
class ComparisonVerdict : public QWidget {
  Q_OBJECT

 public:
  ComparisonVerdict();

  /// `results` must have an evaluation.
  void showResults(const MethodResults& results);
  void setNumbersVisible(bool isVisible) { bestModel_->parentWidget()->setVisible(isVisible); }

 private:
  QLabel* sentence_;
  HeadlineNumber* bestModel_;
  HeadlineNumber* bestSolver_;
  HeadlineNumber* fastest_;
};

}  // namespace tourlab::ui
