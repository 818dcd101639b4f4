#pragma once

#include <QComboBox>
#include <QDialog>
#include <QSpinBox>

#include "core/problem/generators.h"

namespace tourlab::ui {

/// Edits the parameters of a generated test set. The values persist while the window is open.
class GenerateDialog : public QDialog {
  Q_OBJECT

 public:
  explicit GenerateDialog(QWidget* parent);

  InstanceSpec getSpec() const {
    return {static_cast<Distribution>(distribution_->currentIndex()), cityCount_->value(),
            instanceCount_->value(), seed_->value()};
  }

 private:
  QComboBox* distribution_;
  QSpinBox* cityCount_;
  QSpinBox* instanceCount_;
  QSpinBox* seed_;
};

}  // namespace tourlab::ui
