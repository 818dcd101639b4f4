#include "ui/widgets/import_dialog.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QFormLayout>
#include <QHeaderView>
#include <QTableWidget>

#include <algorithm>

#include "core/formats/number_reader.h"
#include "core/support/text.h"
#include "ui/widgets/dialog_buttons.h"
#include "ui/widgets/tour_canvas.h"

namespace tourlab::ui {
namespace {

// Item indices of the metric box.
constexpr int kPlaneIndex = 0;
constexpr int kGreatCircleIndex = 1;

constexpr int kZAxis = 2;

QStringList formatColumnLabels(const TablePreview& preview) {
  constexpr int kMaxHeadingLength = 30;
  QStringList labels;
  for (const std::string& heading : preview.headings) {
    const QString number = QString::number(labels.size() + 1);
    labels << (heading.empty() ? ImportDialog::tr("Column %1").arg(number)
                               : number + ": " + toQString(heading).simplified().left(kMaxHeadingLength));
  }
  return labels;
}

QTableWidget* createPreviewTable(const TablePreview& preview) {
  auto* table = setWidgetNames(
      new QTableWidget(static_cast<int>(preview.rows.size()), static_cast<int>(preview.headings.size())),
      "importRows", ImportDialog::tr("First rows"));
  table->setHorizontalHeaderLabels(formatColumnLabels(preview));
  for (int row = 0; row < table->rowCount(); ++row) {
    const std::vector<std::string>& cells = preview.rows[row];
    for (int column = 0; column < table->columnCount(); ++column)
      table->setItem(row, column,
                     new QTableWidgetItem(column < std::ssize(cells) ? toQString(cells[column]) : ""));
  }
  table->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table->setSelectionMode(QAbstractItemView::NoSelection);
  table->setTabKeyNavigation(false);
  table->verticalHeader()->hide();
  table->horizontalHeader()->setMinimumSectionSize(90);
  table->horizontalHeader()->setMaximumSectionSize(240);
  table->resizeColumnsToContents();
  table->resizeRowsToContents();
  return table;
}

}  // namespace

ImportDialog::ImportDialog(ImportRequest request, QWidget* parent)
    : QDialog(parent),
      request_(std::move(request)),
      table_(createPreviewTable(request_.preview)),
      form_(new QFormLayout),
      metric_(makeComboBox("importMetric", tr("Metric"),
                           {tr("Euclidean (x, y)"), tr("Great-circle km (latitude, longitude)")})),
      map_(setWidgetNames(new TourCanvas, "importMap", tr("Map of the cities"))),
      status_(makePlainLabel("importStatus", tr("Import status"))) {
  setWidgetNames(this, "importDialog", tr("Import cities"));
  setWindowTitle(request_.path.isEmpty() ? tr("Import pasted cities")
                                         : tr("Import %1").arg(QFileInfo(request_.path).fileName()));
  QLabel* reason = makePlainLabel("importReason", tr("Reason"));
  reason->setText(request_.reason);
  reason->setWordWrap(true);
  status_->setWordWrap(true);
  status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  metric_->setPlaceholderText(tr("Choose a metric"));
  form_->addRow(tr("Metric"), metric_);
  for (int axis = 0; axis <= kZAxis; ++axis) {
    columns_[axis] =
        makeComboBox(QString("importColumn%1").arg(axis + 1), tr("Column of coordinate %1").arg(axis + 1),
                     formatColumnLabels(request_.preview));
    columns_[axis]->setPlaceholderText(tr("Choose a column"));
    form_->addRow(new QLabel, columns_[axis]);
  }
  columns_[kZAxis]->addItem(tr("None"));
  QDialogButtonBox* buttons = makeDialogButtons(this, "import", tr("Import"));
  importButton_ = buttons->button(QDialogButtonBox::Ok);
  map_->setMinimumSize(320, 320);

  auto* controls = new QVBoxLayout;
  controls->addWidget(table_, 1);
  controls->addLayout(form_);
  auto* panes = new QHBoxLayout;
  panes->addLayout(controls, 1);
  panes->addWidget(map_, 1);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(reason);
  layout->addLayout(panes, 1);
  layout->addWidget(status_);
  layout->addWidget(buttons);
  resize(960, 540);

  selectInitialChoice();
  for (QComboBox* box : {metric_, columns_[0], columns_[1], columns_[kZAxis]})
    connect(box, &QComboBox::currentIndexChanged, this, &ImportDialog::updatePreview);
  connect(&parsing_, &Job::failed, this, &ImportDialog::showStatus);
  metric_->setFocus();
  updatePreview();
}

// The metric is never preselected for a new input, so that pressing Enter cannot confirm a guess.
void ImportDialog::selectInitialChoice() {
  const int columnCount = table_->columnCount();
  std::vector<int> indices;
  if (request_.options) {
    for (const std::string& column : request_.options->coordinateColumns)
      indices.push_back(static_cast<int>(parseInteger(column).value_or(0)) - 1);
  } else {
    for (int column = 0; column < columnCount && table_->rowCount() > 0; ++column) {
      if (isNumericCell(table_->item(table_->rowCount() - 1, column)->text().toStdString()))
        indices.push_back(column);
    }
    if (indices.size() != 2) indices.clear();
  }
  const bool isPlane = request_.options && request_.options->coordinateSystem == CoordinateSystem::Plane;
  metric_->setCurrentIndex(!request_.options ? -1 : isPlane ? kPlaneIndex : kGreatCircleIndex);
  for (int axis = 0; axis <= kZAxis; ++axis) {
    const int unsetIndex = axis == kZAxis ? columnCount : -1;
    columns_[axis]->setCurrentIndex(axis < std::ssize(indices) ? indices[axis] : unsetIndex);
  }
}

std::optional<ReadOptions> ImportDialog::getOptions() const {
  if (std::min({metric_->currentIndex(), columns_[0]->currentIndex(), columns_[1]->currentIndex()}) < 0)
    return std::nullopt;
  const bool isPlane = metric_->currentIndex() == kPlaneIndex;
  ReadOptions options{isPlane ? CoordinateSystem::Plane : CoordinateSystem::LatLon};
  for (int axis = 0; axis < (isPlane ? 3 : 2); ++axis) {
    const int index = columns_[axis]->currentIndex();
    if (index >= 0 && index < table_->columnCount())
      options.coordinateColumns.push_back(std::to_string(index + 1));
  }
  return options;
}

void ImportDialog::updatePreview() {
  const bool isGreatCircle = metric_->currentIndex() == kGreatCircleIndex;
  const QStringList labels =
      isGreatCircle ? QStringList{tr("Latitude"), tr("Longitude"), "z"} : QStringList{"x", "y", "z"};
  for (int axis = 0; axis <= kZAxis; ++axis)
    qobject_cast<QLabel*>(form_->labelForField(columns_[axis]))->setText(labels[axis]);
  form_->setRowVisible(columns_[kZAxis], !isGreatCircle && table_->columnCount() > 2);

  const std::optional<ReadOptions> options = getOptions();
  if (!options) {
    parsing_.cancel();
    showStatus(tr("Choose the metric and the coordinate columns."));
    return;
  }
  showStatus(tr("Reading…"));
  parsing_.start(
      tr("Reading"),
      [bytes = request_.bytes,
       source = QFileInfo(toQString(request_.getSourceName())).fileName().toStdString(),
       options](const ExecutionContext&) {
        return std::make_shared<const Dataset>(parseDataset(*bytes, source, *options));
      },
      [this](const std::shared_ptr<const Dataset>& dataset) { showDataset(dataset); });
}

void ImportDialog::showDataset(const std::shared_ptr<const Dataset>& dataset) {
  const Instance& instance = dataset->instances.front();
  const QString sizeText = formatCount(instance.cityCount, tr("city"), tr("cities"));
  QStringList lines{sizeText + " · " + toQString(getMetricName(instance.metric))};
  for (const std::string& warning : dataset->warnings) lines << toQString(warning);
  status_->setText(lines.join('\n'));
  TourScene scene = TourScene({dataset, &instance}).copyWithDetails();
  scene.hasLegend = false;
  map_->setScene(std::move(scene));
  importButton_->setEnabled(true);
}

void ImportDialog::showStatus(const QString& text) {
  status_->setText(text);
  map_->setScene({});
  importButton_->setEnabled(false);
}

}  // namespace tourlab::ui
