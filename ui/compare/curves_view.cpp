#include "ui/compare/curves_view.h"

#include "core/analysis/run_differences.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/page_figures.h"
#include "ui/widgets/run_colour.h"

namespace tourlab::ui {

CurvesView::CurvesView(RunLibrary& library)
    : library_(library),
      metric_(makeComboBox("curveMeasure", tr("Metric"), toQStringList(kCurveMetricNames))),
      xAxis_(makeComboBox("curveAbscissa", tr("X axis"), toQStringList(kXAxisNames))),
      smoothing_(setWidgetNames(new QSlider(Qt::Horizontal), "curveSmoothing", tr("Smoothing"))),
      logarithmic_(
          makeCheckBox("curveLogarithmic", tr("Log scale"), tr("Values that are not positive are omitted."))),
      averageSeeds_(makeCheckBox(
          "curveSeeds", tr("Mean of seeds"),
          tr("Runs that differ only in their seed become a mean, with a band from the minimum to "
             "the maximum."))),
      referenceLines_(
          makeCheckBox("curveYardsticks", tr("Reference lines"),
                       tr("Nearest neighbour and the reference, where the runs share a validation set."))),
      hint_(makePlainLabel("curveHint", tr("Hint"))),
      diagnosisLabel_(makeWarningLabel("troubles", tr("Diagnoses"))),
      plot_(setWidgetNames(new OverlayPlot, "curves", tr("Learning curves"))),
      table_(setWidgetNames(new QTableWidget, "differences", tr("The settings that differ"))),
      tableCard_(new Card("differingSettings", tr("Settings that differ"), table_)) {
  smoothing_->setRange(0, 100);
  smoothing_->setToolTip(tr("A centred moving average, over up to a fifth of each curve."));
  logarithmic_->setChecked(true);
  averageSeeds_->setChecked(true);
  referenceLines_->setChecked(true);
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->setTabKeyNavigation(false);
  table_->verticalHeader()->hide();
  table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
  table_->setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);
  table_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  table_->setFrameShape(QFrame::NoFrame);
  table_->setShowGrid(false);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table_->horizontalHeader()->setStretchLastSection(true);
  tableCard_->setHint(tr("Double-click a run to open it"));
  tableCard_->hide();
  setTextStyle(hint_, TextRole::Body, TextTone::Muted);
  hint_->setAlignment(Qt::AlignCenter);
  plot_->setMinimumHeight(metrics::kModeBarWidth);

  auto* plotCard = new Card("learningCurves", tr("Learning curves"));
  for (QWidget* widget : std::initializer_list<QWidget*>{metric_, new QLabel(tr("against")), xAxis_})
    plotCard->addHeaderWidget(widget);
  auto* options = setLayoutSpacing(new QHBoxLayout, 0, spacing::kMedium);
  for (QWidget* widget : std::initializer_list<QWidget*>{logarithmic_, averageSeeds_, referenceLines_,
                                                         new QLabel(tr("Smoothing"))})
    options->addWidget(widget);
  options->addWidget(smoothing_, 1);
  options->addStretch(1);
  plotCard->getContentLayout()->addLayout(options);
  plotCard->getContentLayout()->addWidget(hint_, 1);
  plotCard->getContentLayout()->addWidget(plot_, 1);
  plotCard->setHint(tr("Point to read values · scroll to zoom · drag to pan · double-click to fit"));
  plotCard->watchJob(readJob_);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kMedium);
  layout->addWidget(diagnosisLabel_);
  layout->addWidget(plotCard, 5);
  layout->addWidget(tableCard_, 2);

  connect(plot_, &OverlayPlot::seriesActivated, this, [this](std::size_t index) {
    if (const std::filesystem::path& run = plot_->getSeries().at(index).runPath; !run.empty())
      emit navigationRequested(PageId::Train, {{state_key::kRun, toQString(run.string())}});
  });
  connect(table_, &QTableWidget::cellActivated, this, [this](int row) {
    const RunDirectory& run = metricsCache_.getRuns().at(row).directory;
    emit navigationRequested(PageId::Train, {{state_key::kRun, toQString(run.getPath().string())}});
  });
  for (const QComboBox* box : {metric_, xAxis_})
    connect(box, &QComboBox::currentIndexChanged, this, &CurvesView::refresh);
  for (const QCheckBox* box : {logarithmic_, averageSeeds_, referenceLines_})
    connect(box, &QCheckBox::toggled, this, &CurvesView::refresh);
  connect(smoothing_, &QSlider::valueChanged, this, &CurvesView::refresh);
  connect(&library_, &RunLibrary::runsChanged, this, &CurvesView::refresh);
  connect(&library_, &RunLibrary::selectionChanged, this, &CurvesView::refresh);
  connect(&readJob_, &Job::failed, this, &Page::failed);
}

void CurvesView::showEvent(QShowEvent* /*event*/) {
  std::get<0>(lastRequest_) = {0};
  refresh();
}

void CurvesView::refresh() {
  if (!isVisible()) return;
  const CurveOptions choice{static_cast<CurveMetric>(metric_->currentIndex()),
                            static_cast<XAxis>(xAxis_->currentIndex()),
                            0.2 * std::pow(smoothing_->value() / 100.0, 3), averageSeeds_->isChecked(),
                            referenceLines_->isChecked()};
  logarithmic_->setEnabled(!isReward(choice.metric));
  const bool logarithmic = logarithmic_->isEnabled() && logarithmic_->isChecked();
  std::vector<RunSummary> runs;
  std::vector<std::uint64_t> revisions;
  for (const RunSummary* run : library_.getComparedRuns())
    revisions.push_back(runs.emplace_back(*run).revision);
  const decltype(lastRequest_) request{revisions, choice, logarithmic};
  if (std::exchange(lastRequest_, request) == request) return;

  const auto read = [previousCache = metricsCache_, runs, choice](const ExecutionContext& context) {
    RunMetricsCache cache = previousCache;
    cache.update(runs, context.makePartContext(0, 2));
    // The user can zoom in on any step, so no point is dropped.
    constexpr std::size_t kMaxPointCount = std::size_t{1} << 40;
    return std::pair(
        cache, computeCurveSeries(cache.getRuns(), choice, kMaxPointCount, context.makePartContext(1, 2)));
  };
  readJob_.startThrottled(
      tr("Reading the runs"), read,
      [this, logarithmic, x = xAxis_->currentText(), y = metric_->currentText()](auto result) {
        metricsCache_ = std::move(result.first);
        for (OverlayPlot::Series& series : result.second) {
          if (!series.runPath.empty()) series.colour = getRunColour(library_, series.runPath);
        }
        plot_->setSeries(std::move(result.second), x, y, logarithmic);
        hint_->setText(metricsCache_.getRuns().empty()
                           ? tr("Check runs in the list on the left to compare them here.")
                           : tr("None of these runs has a %1 yet.").arg(y));
        hint_->setVisible(!hasResults());
        plot_->setVisible(hasResults());
        showTable();
        showDiagnoses();
        emit resultsChanged();
      });
}

std::vector<RunDirectory> CurvesView::listRunDirectories() const {
  std::vector<RunDirectory> directories;
  for (const RunMetrics& run : metricsCache_.getRuns()) directories.push_back(run.directory);
  return directories;
}

void CurvesView::showTable() {
  const std::vector<RunDirectory> runs = listRunDirectories();
  const auto settings = findDifferingSettings(runs);
  QStringList headers{tr("Run")};
  for (const auto& setting : settings) headers << toQString(setting.front());
  table_->setColumnCount(static_cast<int>(headers.size()));
  table_->setHorizontalHeaderLabels(headers);
  table_->setRowCount(static_cast<int>(runs.size()));
  for (int row = 0; row < table_->rowCount(); ++row) {
    const QString diagnosis = toQString(metricsCache_.getRuns()[row].diagnosis);
    QStringList cells{(diagnosis.isEmpty() ? "" : "⚠ ") + toQString(runs[row].getLabel())};
    for (const auto& setting : settings)
      cells << (setting[row + 1].empty() ? "–" : toQString(setting[row + 1]));
    for (int column = 0; column < cells.size(); ++column)
      table_->setItem(row, column, new QTableWidgetItem(cells[column]));
    if (!diagnosis.isEmpty()) table_->item(row, 0)->setToolTip(makePlainToolTip(diagnosis));
  }
  table_->resizeColumnsToContents();
  tableCard_->setVisible(runs.size() > 1);
  table_->updateGeometry();
}

void CurvesView::showDiagnoses() {
  constexpr int kMaxShown = 2;
  QStringList lines;
  for (const RunMetrics& run : metricsCache_.getRuns()) {
    if (!run.diagnosis.empty()) lines << toQString(run.directory.getLabel() + ": " + run.diagnosis);
  }
  if (const auto hiddenCount = lines.size() - kMaxShown; hiddenCount > 0)
    lines = lines.first(kMaxShown) << tr("And %1 more: point at each ⚠ in the table.").arg(hiddenCount);
  diagnosisLabel_->setText(lines.join('\n'));
  diagnosisLabel_->setVisible(!lines.isEmpty());
}

std::vector<ExportableFigure> CurvesView::getFigures() {
  return listPageFigures({CurvesInput{metricsCache_.getRuns()}}, "learning",
                         {{"curves", plot_, plot_->makeFigure({}, {})}});
}

std::vector<FileExport> CurvesView::getTableExports() const {
  std::vector<FileExport> exports{
      FileExport::fromCsv(tr("The curves' points"), "learning-curves", plot_->makeFigure({}, {}).makeCsv)};
  ResultTable settings{"differences", "The settings in which the runs differ.", {"run"}};
  for (const RunDirectory& run : listRunDirectories()) settings.rows.push_back({{run.getLabel()}});
  for (const std::vector<std::string>& setting : findDifferingSettings(listRunDirectories())) {
    settings.columns.push_back(setting.front());
    for (std::size_t run = 0; run < settings.rows.size(); ++run)
      settings.rows[run].push_back({setting[run + 1]});
  }
  if (settings.columns.size() > 1)
    exports.push_back(FileExport::fromTable(tr("The settings that differ"), settings));
  return exports;
}

}  // namespace tourlab::ui
