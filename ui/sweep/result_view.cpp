#include "ui/sweep/result_view.h"

#include <QEvent>
#include <QHeaderView>

#include "core/support/text.h"
#include "ui/graphics/theme.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

class ResultView::TableModel final : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  /// Returns whether the columns or the row count changed.
  bool replaceTable(ResultTable newTable) {
    const bool hasShapeChanged =
        newTable.columns != table.columns || newTable.rows.size() != table.rows.size();
    if (hasShapeChanged) beginResetModel();
    table = std::move(newTable);
    if (hasShapeChanged) endResetModel();
    if (!hasShapeChanged && rowCount({}) > 0)
      emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    return hasShapeChanged;
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table.rows.size());
  }
  int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table.columns.size());
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || section >= columnCount({})) return {};
    if (role == Qt::DisplayRole) return toQString(table.columns.at(section));
    const bool isNumeric = !table.rows.empty() &&
                           (table.rows.front()[section].number || table.rows.front()[section].decimals > 0);
    return role == Qt::TextAlignmentRole
               ? static_cast<int>(Qt::AlignVCenter | (isNumeric ? Qt::AlignRight : Qt::AlignLeft))
               : QVariant();
  }

  QVariant data(const QModelIndex& index, int role) const override {
    const ResultCell& cell = table.rows[index.row()][index.column()];
    if (role == Qt::DisplayRole) return toQString(cell.toString());
    if (role == Qt::TextAlignmentRole)
      return static_cast<int>(Qt::AlignVCenter | (cell.number ? Qt::AlignRight : Qt::AlignLeft));
    if (role == Qt::UserRole) {
      // An empty cell sorts after every number.
      const std::optional<double> number = cell.number ? cell.number : parseReal(cell.text);
      return number || cell.text.empty() ? QVariant(number.value_or(qInf())) : toQString(cell.text);
    }
    if (!cell.isWinner) return {};
    if (role == Qt::ToolTipRole) return ResultView::tr("Significantly best");
    if (role == Qt::BackgroundRole) return makeTranslucent(Colours::getLight().blue, 0.15);
    QFont bold;
    bold.setBold(true);
    return role == Qt::FontRole ? bold : QVariant();
  }

  ResultTable table;
};

ResultView::ResultView() : tableModel_(new TableModel(this)), sortModel_(new QSortFilterProxyModel(this)) {
  sortModel_->setSourceModel(tableModel_);
  sortModel_->setSortRole(Qt::UserRole);
  setModel(sortModel_);
  horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setResizeContentsPrecision(40);
  setSortingEnabled(true);
  setSelectionMode(SingleSelection);
  setTabKeyNavigation(false);
  setWordWrap(false);
  verticalHeader()->hide();
  setShowGrid(false);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollMode(ScrollPerPixel);
  const auto selectCell = [this](const QModelIndex& index) {
    if (const QModelIndex sourceIndex = sortModel_->mapToSource(index); sourceIndex.isValid())
      emit cellSelected(sourceIndex.row(), sourceIndex.column());
  };
  connect(this, &QTableView::clicked, this, selectCell);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [selectCell](const QItemSelection& cells) {
            if (!cells.isEmpty()) selectCell(cells.front().topLeft());
          });
  connect(this, &QTableView::activated, this, [this](const QModelIndex& index) {
    emit cellActivated(sortModel_->mapToSource(index).row(), index.column());
  });
}

const ResultTable& ResultView::getTable() const { return tableModel_->table; }

void ResultView::setTable(ResultTable table) {
  // Columns only grow while the shape stays, so that the layout is stable while results arrive.
  fitSections(tableModel_->replaceTable(std::move(table)));
}

void ResultView::changeEvent(QEvent* event) {
  QTableView::changeEvent(event);
  if (event->type() == QEvent::FontChange && model() != nullptr) fitSections(/*canShrink=*/true);
}

void ResultView::fitSections(bool canShrink) {
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + spacing::kSmall);
  for (int column = 0; column < sortModel_->columnCount(); ++column) {
    const int minWidth =
        std::max(sizeHintForColumn(column) + spacing::kSmall, horizontalHeader()->sectionSizeHint(column));
    if (canShrink || minWidth > columnWidth(column)) setColumnWidth(column, minWidth);
  }
}

}  // namespace tourlab::ui
