#pragma once

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "core/run/run_directory.h"

namespace tourlab::ui {

/// Edits a run's name, note and colour.
class LabelsDialog : public QDialog {
  Q_OBJECT

 public:
  LabelsDialog(const RunDirectory& run, QWidget* parent);

  RunLabels getLabels() const;

 private:
  RunLabels original_;
  QLineEdit* name_;
  QPlainTextEdit* note_;
  QComboBox* colour_;
};

}  // namespace tourlab::ui
