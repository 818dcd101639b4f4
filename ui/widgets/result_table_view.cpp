#include "ui/widgets/result_table_view.h"

#include <QAbstractTableModel>
#include <QFrame>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>
#include <QSizePolicy>
#include <algorithm>
#include <cstring>
#include <numeric>
#include "ui/widgets/controls.h"

namespace tourlab::ui {

class ResultTableView::Model final : public QAbstractTableModel {
 public:
  explicit Model(ResultTableView* view) : QAbstractTableModel(view), view_(view) {}

  void setTable(std::shared_ptr<const ResultTable> table) {
    beginResetModel();
    table_ = table ? std::move(table) : std::make_shared<const ResultTable>();
    sortRows();
    endResetModel();
  }

  void setCheckStates(std::map<int, bool> checkStates) { checkStates_ = std::move(checkStates); }
  int getTableRow(const QModelIndex& index) const { return order_.at(index.row()); }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(order_.size());
  }
  int columnCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(table_->columns.size());
  }

  QVariant headerData(int section, Qt::Orientation /*orientation*/, int role) const override {
    if (section < 0 || section >= columnCount({})) return {};
    const QString heading = toQString(table_->columns[section]);
    if (role == Qt::TextAlignmentRole) return getAlignment(section);
    if (role == Qt::ToolTipRole) return makePlainToolTip(heading);
    return role == Qt::DisplayRole ? QVariant(heading) : QVariant();
  }

  QVariant data(const QModelIndex& index, int role) const override {
    const int row = getTableRow(index);
    if (role == Qt::CheckStateRole && index.column() == 0 && checkStates_.contains(row))
      return checkStates_.at(row) ? Qt::Checked : Qt::Unchecked;
    if (role == Qt::TextAlignmentRole) return getAlignment(index.column());
    return role == Qt::DisplayRole ? QVariant(toQString(table_->rows[row][index.column()].toString()))
                                   : QVariant();
  }

  Qt::ItemFlags flags(const QModelIndex& index) const override {
    return QAbstractTableModel::flags(index) |
           (index.isValid() && index.column() == 0 ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
  }

  bool setData(const QModelIndex& index, const QVariant& value, int role) override {
    if (role != Qt::CheckStateRole) return false;
    const bool isChecked = checkStates_[getTableRow(index)] = value.toInt() == Qt::Checked;
    emit dataChanged(index, index);
    emit view_->rowChecked(getTableRow(index), isChecked);
    return true;
  }

  void sort(int column, Qt::SortOrder order) override {
    sortColumn_ = column;
    sortOrder_ = order;
    setTable(table_);
  }

 private:
  int getAlignment(int column) const {
    const auto isNumeric = [column](const std::vector<ResultCell>& row) {
      return row[column].number || row[column].decimals > 0;
    };
    const bool isNumberColumn =
        !table_->rows.empty() && (isNumeric(table_->rows.front()) || isNumeric(table_->rows.back()));
    return (isNumberColumn ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter;
  }

  // A cell without a number comes last in either order.
  void sortRows() {
    order_.resize(table_->rows.size());
    std::iota(order_.begin(), order_.end(), 0);
    if (sortColumn_ < 0 || sortColumn_ >= columnCount({})) return;
    std::ranges::stable_sort(order_, [&](int first, int second) {
      const ResultCell& a = table_->rows[first][sortColumn_];
      const ResultCell& b = table_->rows[second][sortColumn_];
      if (a.number.has_value() != b.number.has_value()) return a.number.has_value();
      const ResultCell& lower = sortOrder_ == Qt::AscendingOrder ? a : b;
      const ResultCell& higher = sortOrder_ == Qt::AscendingOrder ? b : a;
      return a.number ? lower.number < higher.number
                      : strverscmp(lower.text.c_str(), higher.text.c_str()) < 0;
    });
  }

  ResultTableView* view_;
  std::shared_ptr<const ResultTable> table_ = std::make_shared<const ResultTable>();
  std::vector<int> order_;
  std::map<int, bool> checkStates_;
  int sortColumn_ = -1;
  Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

ResultTableView::ResultTableView(const QString& name, const QString& description) : model_(new Model(this)) {
  constexpr int kMeasuredRowCount = 60;
  setWidgetNames(this, name, description);
  setModel(model_);
  setFrameShape(QFrame::NoFrame);
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  header()->setSortIndicator(-1, Qt::AscendingOrder);
  header()->setResizeContentsPrecision(kMeasuredRowCount);
  header()->setStretchLastSection(false);
  setSortingEnabled(true);
  connect(this, &QTreeView::activated, this, [this](const QModelIndex& index) {
    emit cellActivated(model_->getTableRow(index), index.column());
  });
  connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
    if (index.isValid()) emit rowSelected(model_->getTableRow(index));
  });
}

void ResultTableView::setTable(std::shared_ptr<const ResultTable> table) {
  const int scrollPosition = verticalScrollBar()->value();
  model_->setTable(std::move(table));
  // Otherwise every heading would reserve the width of the sort indicator.
  header()->setSortIndicatorShown(false);
  for (int column = 0; column < header()->count(); ++column) resizeColumnToContents(column);
  header()->setSortIndicatorShown(true);
  doItemsLayout();
  verticalScrollBar()->setValue(scrollPosition);
}

// Left and Right select the sort column, and Up and Down the order.
void ResultTableView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const bool selectsColumn = key == Qt::Key_Left || key == Qt::Key_Right;
  if (!event->modifiers().testFlag(Qt::ControlModifier) || header()->count() == 0 ||
      (!selectsColumn && key != Qt::Key_Up && key != Qt::Key_Down)) {
    QTreeView::keyPressEvent(event);
    return;
  }
  int column = header()->sortIndicatorSection();
  if (selectsColumn) column += key == Qt::Key_Left ? -1 : 1;
  sortByColumn(std::clamp(column, 0, header()->count() - 1),
               key == Qt::Key_Down ? Qt::DescendingOrder : Qt::AscendingOrder);
}

void ResultTableView::setCheckStates(std::map<int, bool> checkStates) {
  model_->setCheckStates(std::move(checkStates));
}

}  // namespace tourlab::ui
