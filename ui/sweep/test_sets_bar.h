#pragma once

#include <QWidget>

#include "core/sweep/generalisation.h"

class QLineEdit;
class QSpinBox;

namespace tourlab::ui {

/// One row of controls for the sizes and distributions on which a sweep is scored.
class TestSetsBar : public QWidget {
  Q_OBJECT

 public:
  /// `scoreAction` gets a button, and Enter in a field triggers it.
  explicit TestSetsBar(QAction* scoreAction);

  /// Throws InputError, naming the invalid value.
  TestSets getSets() const;
  void setSets(const TestSets& sets);

 private:
  QLineEdit* citiesEdit_;
  QList<QAction*> distributionActions_;
  QSpinBox* countBox_;
};

}  // namespace tourlab::ui
