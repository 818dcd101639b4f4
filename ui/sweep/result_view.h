#pragma once

#include <QSortFilterProxyModel>
#include <QTableView>

#include "core/formats/result_table.h"

namespace tourlab::ui {

/// A sortable view of a ResultTable. Updating the values keeps the sort order, scroll position and selection.
class ResultView : public QTableView {
  Q_OBJECT

 public:
  ResultView();
  const ResultTable& getTable() const;
  void setTable(ResultTable table);

 signals:
  /// Indices refer to the unsorted table.
  void cellSelected(std::size_t row, std::size_t column);
  void cellActivated(std::size_t row, std::size_t column);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  class TableModel;

  void fitSections(bool canShrink);

  TableModel* tableModel_;
  QSortFilterProxyModel* sortModel_;
};

}  // namespace tourlab::ui
