#pragma once

#include <QTreeView>
#include <map>
#include <memory>
#include "core/formats/result_table.h"

namespace tourlab::ui {

/// Shows a ResultTable of any length, sorted by a click on a heading or by Ctrl with an arrow key. Rows are
/// always identified by their index in the table.
class ResultTableView : public QTreeView {
  Q_OBJECT

 public:
  ResultTableView(const QString& name, const QString& description);

  /// It keeps the sort order. `table` may be null.
  void setTable(std::shared_ptr<const ResultTable> table);
  /// Gives the rows in `checkStates` a check box.
  void setCheckStates(std::map<int, bool> checkStates);

 signals:
  /// By a double click or Enter.
  void cellActivated(int row, int column);
  void rowSelected(int row);
  void rowChecked(int row, bool isChecked);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  class Model;

  Model* model_;
};

}  // namespace tourlab::ui
