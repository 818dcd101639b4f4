#pragma once

#include <QDialog>

#include <array>

#include "core/formats/dataset.h"
#include "ui/models/import_choices.h"
#include "ui/models/job.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;
class QTableWidget;

namespace tourlab::ui {

class TourCanvas;

/// Shows the first rows of an ambiguous input, and lets the user choose the metric and the coordinate columns
/// beside a map of the result. It can be accepted only when the whole input parses with that choice.
class ImportDialog : public QDialog {
  Q_OBJECT

 public:
  ImportDialog(ImportRequest request, QWidget* parent);

  /// The current choice; nullopt while it is incomplete.
  std::optional<ReadOptions> getOptions() const;

 private:
  void selectInitialChoice();
  void updatePreview();
  void showDataset(const std::shared_ptr<const Dataset>& dataset);
  void showStatus(const QString& text);

  ImportRequest request_;
  QTableWidget* table_;
  QFormLayout* form_;
  QComboBox* metric_;
  std::array<QComboBox*, 3> columns_{};  ///< x or latitude, y or longitude, and z
  TourCanvas* map_;
  QLabel* status_;
  QPushButton* importButton_ = nullptr;
  Job parsing_;
};

}  // namespace tourlab::ui
