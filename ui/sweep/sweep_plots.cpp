#include "ui/sweep/sweep_plots.h"

#include <algorithm>

#include "core/sweep/strategy.h"
#include "ui/figures/parallel_plot.h"
#include "ui/figures/pivot_map.h"
#include "ui/sweep/combo_items.h"
#include "ui/sweep/result_view.h"
#include "ui/sweep/test_sets_bar.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/segmented_control.h"

namespace tourlab::ui {

SweepPlots::SweepPlots(SweepSelection& selection, QAction* scoreAction)
    : Card("sweepPlots", {}),
      selection_(selection),
      tabs_(new SegmentedControl(
          "sweepTabs", tr("Views of the sweep"),
          {tr("Curves"), tr("Pivot"), tr("Effects"), tr("Parallel"), tr("Time"), tr("Sizes"), tr("Study")})),
      controls_(new QWidget),
      groupLabel_(makeTextLabel(tr("A line for each"), TextRole::Body, TextTone::Muted)),
      groupBox_(makeComboBox("sweepGroup", tr("The axis whose values get a line each"))),
      distributionBox_(makeComboBox("sweepDistribution", tr("The distribution of the plotted test sets"))),
      rowKeyBox_(makeComboBox("pivotRows", tr("Rows"))),
      columnLabel_(makeTextLabel(tr("by"), TextRole::Body, TextTone::Muted)),
      columnKeyBox_(makeComboBox("pivotColumns", tr("Columns"))),
      studyTableBox_(makeComboBox("studyTables", tr("The study's tables"))),
      formBar_(new SegmentedControl("sweepForm", tr("Plot or table"), {tr("Plot"), tr("Table")})),
      testSetsBar_(new TestSetsBar(scoreAction)),
      stack_(new QStackedWidget),
      messageLabel_(makePlainLabel("sweepPlotMessage", tr("Why there is no plot"))),
      curvesPlot_(setWidgetNames(new OverlayPlot, "sweepCurves", tr("Learning curves"))),
      pivotMap_(setWidgetNames(new PivotMap, "pivotMap", tr("Heat map of two parameters"))),
      effectsPlot_(
          setWidgetNames(new IntervalPlot(Qt::Horizontal), "effectsPlot", tr("Each parameter's effect"))),
      effectsArea_(makeScrollArea("effectsArea", effectsPlot_->accessibleName(), effectsPlot_)),
      parallelPlot_(setWidgetNames(new ParallelPlot, "parallelPlot", tr("Parallel coordinates"))),
      timePlot_(setWidgetNames(new IntervalPlot(Qt::Vertical), "timePlot", tr("Gap against training time"))),
      sizesPlot_(setWidgetNames(new OverlayPlot, "sweepSizes", tr("Gap against size"))),
      tableView_(setWidgetNames(new ResultView, "sweepTabTable", tr("The view as a table"))),
      noteLabel_(setWidgetNames(new ElidedLabel, "sweepPlotNote", tr("What the view averages"))) {
  const QStringList toolTips{tr("Learning curves with seed bands"),
                             tr("Results by one or two parameters"),
                             tr("Each parameter's effect"),
                             tr("Parallel coordinates"),
                             tr("Gap against training time"),
                             tr("Other sizes and distributions"),
                             tr("The study's tables")};
  for (int i = 0; i < tabs_->count(); ++i) tabs_->setTabToolTip(i, toolTips[i]);
  setAccessibleName(tabs_->accessibleName());
  addHeaderWidget(tabs_);
  addHeaderWidget(new QWidget, 1);
  auto* row = setLayoutSpacing(new QHBoxLayout(controls_), 0, spacing::kSmall);
  for (QWidget* control : std::initializer_list<QWidget*>{
           groupLabel_, groupBox_, distributionBox_, rowKeyBox_, columnLabel_, columnKeyBox_, studyTableBox_})
    row->addWidget(control);
  row->addWidget(noteLabel_, 1);
  row->addWidget(formBar_);
  effectsArea_->setFocusPolicy(Qt::StrongFocus);  // its plot takes no keys, so the area scrolls
  for (QWidget* view : std::initializer_list<QWidget*>{messageLabel_, curvesPlot_, pivotMap_, effectsArea_,
                                                       parallelPlot_, timePlot_, sizesPlot_, tableView_})
    stack_->addWidget(view);
  stack_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  stack_->setMinimumHeight(4 * spacing::kHuge);
  getContentLayout()->addWidget(testSetsBar_);
  getContentLayout()->addWidget(controls_);
  getContentLayout()->addWidget(stack_, 1);
  messageLabel_->setAlignment(Qt::AlignCenter);
  messageLabel_->setWordWrap(true);
  setTextStyle(messageLabel_, TextRole::Body, TextTone::Muted);
  tableView_->setSortingEnabled(false);
  connectControls();
  connectViews();
}

void SweepPlots::connectControls() {
  connect(tabs_, &QTabBar::currentChanged, this, [this](int index) {
    selection_.tab = static_cast<SweepTab>(index);
    emit selectionChanged();
  });
  for (const auto& [box, member] : {std::pair(groupBox_, &SweepSelection::groupKey),
                                    {distributionBox_, &SweepSelection::distribution},
                                    {rowKeyBox_, &SweepSelection::rowKey},
                                    {columnKeyBox_, &SweepSelection::columnKey}}) {
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(box, &QComboBox::currentTextChanged, this, [this, field = member](const QString& text) {
      selection_.*field = text;
      emit selectionChanged();
    });
  }
  studyTableBox_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(studyTableBox_, &QComboBox::currentIndexChanged, this, &SweepPlots::selectionChanged);
  connect(formBar_, &QTabBar::currentChanged, this, &SweepPlots::selectionChanged);
  connect(parallelPlot_, &ParallelPlot::brushed, this, [this] {
    selection_.brushes = parallelPlot_->getBrushes();
    emit selectionChanged();
  });
}

void SweepPlots::connectViews() {
  const auto forwardSignals = [this]<class View>(const View* view) {
    connect(view, &View::runsSelected, this, &SweepPlots::runsSelected);
    connect(view, &View::runsActivated, this, &SweepPlots::runsActivated);
  };
  forwardSignals(pivotMap_);
  forwardSignals(parallelPlot_);
  for (const IntervalPlot* plot : {effectsPlot_, timePlot_}) forwardSignals(plot);
  for (const OverlayPlot* plot : {curvesPlot_, sizesPlot_}) {
    connect(plot, &OverlayPlot::seriesActivated, this,
            [this](std::size_t index) { emit runsActivated(analysis_->series.runs.at(index)); });
  }
  const auto findRuns = [this](std::size_t row, std::size_t column) {
    return analysis_->pivot && column > 0 ? analysis_->pivot->getCell(row, column - 1).runs : RunSet();
  };
  connect(tableView_, &ResultView::cellSelected, this,
          [=, this](std::size_t row, std::size_t column) { emit runsSelected(findRuns(row, column)); });
  connect(tableView_, &ResultView::cellActivated, this,
          [=, this](std::size_t row, std::size_t column) { emit runsActivated(findRuns(row, column)); });
}

void SweepPlots::showAnalysis(const std::shared_ptr<const SweepAnalysis>& analysis, bool isHistoryPending) {
  analysis_ = analysis;
  parallelPlot_->setCoordinates(analysis->parallel);
  std::erase_if(selection_.brushes, [&](const auto& brush) {
    return std::ranges::count(analysis->parallel.axes, brush.first, &ParallelCoordinates::Axis::name) == 0;
  });
  showControls();
  noteLabel_->clear();
  stack_->setCurrentWidget(showTab(isHistoryPending));
}

void SweepPlots::clearBrushes() {
  selection_.brushes.clear();
  parallelPlot_->clearBrushes();
}

void SweepPlots::showControls() {
  const SweepSelection& shown = analysis_->selection;
  {
    const QSignalBlocker blocker(tabs_);
    tabs_->setTabVisible(static_cast<int>(SweepTab::Study),
                         findStrategy(analysis_->slice.schedule->spec).getTraits().hasTables);
    tabs_->setCurrentIndex(static_cast<int>(selection_.tab));
  }
  QStringList keys = analysis_->keys;
  setComboItems(groupBox_, QStringList{SweepSelection::kEachSetting} + keys, shown.groupKey);
  setComboItems(rowKeyBox_, keys, shown.rowKey);
  keys.removeAll(shown.rowKey);
  setComboItems(columnKeyBox_, keys << SweepSelection::kNoKey, shown.columnKey);
  QStringList distributions;
  for (const Distribution each : analysis_->generalisation.getSets().distributions)
    distributions << toQString(getEnumName(kDistributionNames, each));
  setComboItems(distributionBox_, distributions, shown.distribution);

  const bool isPivot = shown.tab == SweepTab::Pivot;
  const bool hasSizes = !analysis_->generalisation.isEmpty();
  for (QWidget* control : std::initializer_list<QWidget*>{groupLabel_, groupBox_})
    control->setVisible(shown.tab == SweepTab::Curves || hasSizes);
  for (QWidget* control : std::initializer_list<QWidget*>{rowKeyBox_, columnLabel_, columnKeyBox_})
    control->setVisible(isPivot);
  distributionBox_->setVisible(hasSizes && formBar_->currentIndex() == 0);
  formBar_->setVisible(isPivot || hasSizes);
  studyTableBox_->setVisible(shown.tab == SweepTab::Study);
  testSetsBar_->setVisible(shown.tab == SweepTab::Generalisation);
}

QWidget* SweepPlots::showMessage(const QString& message) {
  messageLabel_->setText(message);
  setHint({});
  return messageLabel_;
}

QWidget* SweepPlots::showTable(const ResultTable& table) {
  tableView_->setTable(table);
  setHint(toQString(table.caption));
  return tableView_;
}

QWidget* SweepPlots::showTab(bool isHistoryPending) {
  const SweepAnalysis& analysis = *analysis_;
  const bool isTable = formBar_->currentIndex() == 1;
  const QString lineHint = tr("Bands span the seeds · Double-click a line to open its run · Scroll to zoom");
  const QString pointHint = tr("Click a point to select its best run · Double-click to open it");
  switch (analysis.selection.tab) {
    case SweepTab::Curves:
      if (analysis.series.series.empty()) {
        return showMessage(isHistoryPending ? tr("Reading the learning curves…")
                           : hasPendingRun(*analysis.slice.schedule, analysis.slice.runs)
                               ? tr("The curves appear after the first validation.")
                               : tr("There are no learning curves: the runs were not validated, or only "
                                    "their scores were kept."));
      }
      curvesPlot_->setSeries(analysis.series.series, toQString(getEnumName(kXAxisNames, XAxis::Step)),
                             toQString(getEnumName(kCurveMetricNames, CurveMetric::ValidationGap)),
                             analysis.slice.hasPositiveGaps());
      noteLabel_->setText(analysis.series.groupNote);
      setHint(lineHint);
      return curvesPlot_;
    case SweepTab::Pivot:
      if (!analysis.pivot) return showMessage(tr("These runs differ only in their seeds."));
      noteLabel_->setText(toQString(analysis.pivot->subsetNote).trimmed());
      if (isTable) return showTable(analysis.pivot->getTable());
      pivotMap_->setPivot(analysis.pivot);
      setHint(tr("An outline marks a significant best · Double-click a cell to open its best run"));
      return pivotMap_;
    case SweepTab::Effects:
      if (analysis.keys.isEmpty()) return showMessage(tr("These runs differ only in their seeds."));
      effectsPlot_->setMeans(analysis.means);
      noteLabel_->setText(analysis.means.note);
      setHint(pointHint);
      return effectsArea_;
    case SweepTab::Parallel:
      setHint(
          tr("Drag along an axis to filter every view · Click it to clear · Double-click a line to open its "
             "run"));
      return parallelPlot_;
    case SweepTab::Time:
      timePlot_->setMeans(analysis.means);
      noteLabel_->setText(analysis.means.note);
      setHint(pointHint);
      return timePlot_;
    case SweepTab::Generalisation:
      if (analysis.generalisation.isEmpty())
        return showMessage(
            tr("Score decodes these test sets with every finished run, and averages each setting over its "
               "seeds."));
      if (isTable) return showTable(analysis.tabTables.front());
      showGeneralisationSeries(
          *sizesPlot_, analysis.series,
          parseName<Distribution>(kDistributionNames, analysis.selection.distribution.toStdString(),
                                  "distribution"));
      noteLabel_->setText(analysis.series.groupNote);
      setHint(lineHint);
      return sizesPlot_;
    case SweepTab::Study:
      break;
  }
  if (analysis.tabTables.empty()) return showMessage(tr("This sweep is not a study."));
  QStringList names;
  for (const ResultTable& table : analysis.tabTables) names << toQString(table.name).replace('-', ' ');
  setComboItems(studyTableBox_, names, studyTableBox_->currentText());
  return showTable(analysis.tabTables.at(studyTableBox_->currentIndex()));
}

std::vector<FigureView> SweepPlots::listFigureViews(const FigureOptions& inputOptions) const {
  const SweepSelection& shown = analysis_->selection;
  FigureOptions curves = inputOptions;
  curves.values.erase("--outcome");
  curves.values["--group-by"] = shown.groupKey.toStdString();
  FigureOptions sizes = curves;
  if (!shown.distribution.isEmpty()) sizes.values["--distribution"] = shown.distribution.toStdString();
  if (analysis_->slice.hasPositiveGaps()) curves.values["--log"] = "";
  FigureOptions heatMap = inputOptions;
  heatMap.values["--rows"] = shown.rowKey.toStdString();
  heatMap.values["--columns"] = shown.columnKey.toStdString();

  const bool isVaried = !analysis_->keys.isEmpty();
  std::vector<FigureView> views{
      {.kind = "curves", .widget = curvesPlot_, .options = curves},
      {.kind = "heat-map", .widget = pivotMap_, .options = heatMap, .isOffered = isVaried},
      {.kind = "effects", .widget = effectsPlot_, .options = inputOptions, .isOffered = isVaried},
      {.kind = "parallel", .widget = parallelPlot_, .options = inputOptions, .isOffered = isVaried},
      {.kind = "time", .widget = timePlot_, .options = inputOptions},
      {.kind = "generalisation", .widget = sizesPlot_, .options = sizes}};
  // A brush dims the other lines, which the builder would omit.
  if (!shown.brushes.empty()) {
    FigureView& parallel = *std::ranges::find(views, "parallel", &FigureView::kind);
    parallel.liveFigure = analysis_->parallel.makeFigure({}, {});
    parallel.isOffered = true;
  }
  std::ranges::stable_partition(views, [](const FigureView& view) { return view.widget->isVisible(); });
  return views;
}

void SweepPlots::addTableExport(std::vector<FileExport>& exports) const {
  const auto position = tableView_->isVisible() ? exports.begin() : exports.end();
  if (analysis_->pivot) {
    exports.insert(position, FileExport::fromTable(tr("The pivot table"), analysis_->pivot->getTable()));
  } else if (!analysis_->generalisation.isEmpty()) {
    exports.insert(position, FileExport::fromTable(tr("The gaps on other sizes and distributions"),
                                                   analysis_->tabTables.front()));
  } else if (!analysis_->tabTables.empty()) {
    exports.insert(position, FileExport::fromTable(tr("The current study table"), tableView_->getTable()));
  }
}

}  // namespace tourlab::ui
