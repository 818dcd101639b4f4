#pragma once

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

#include "core/sweep/strategy.h"
#include "ui/models/job.h"

namespace tourlab::ui {

/// Edits the spec of a new sweep, and shows its estimated cost.
class SweepDialog : public QDialog {
  Q_OBJECT

 public:
  explicit SweepDialog(QWidget* parent);

  /// `base` supplies the fixed parameters.
  void openWithConfig(const Config& base);
  /// Throws InputError, naming the key, if a field is invalid.
  SweepSpec makeSpec() const;
  std::string getSweepName() const;

 private:
  struct AxisRow {
    QComboBox* key;
    QLineEdit* values;
  };

  /// The last row is always empty.
  void addAxisRow();
  void suggestValues(const AxisRow& row) const;
  const SweepStrategy& getStrategy() const;
  void editFixedParameters();
  void updateFields();

  Config baseConfig_;
  QFormLayout* form_;
  QComboBox* strategyBox_;
  QLabel* fixedLabel_;
  QWidget* fixedRow_;
  QWidget* axesPanel_;
  std::vector<AxisRow> axisRows_;
  QSpinBox* sampleCountBox_;
  QSpinBox* halvingBox_;
  QLineEdit* citiesEdit_;
  QSpinBox* stepsBox_;
  QSpinBox* seedCountBox_;
  QLineEdit* nameEdit_;
  QLabel* estimateLabel_;
  QPushButton* startButton_ = nullptr;
  QPushButton* copyButton_ = nullptr;
  Job estimateJob_;
};

}  // namespace tourlab::ui
