#include "ui/sweep/sweep_views.h"

#include <algorithm>
#include <set>

#include "ui/sweep/combo_items.h"
#include "ui/sweep/conclusions_view.h"
#include "ui/sweep/result_view.h"
#include "ui/sweep/sweep_plots.h"
#include "ui/sweep/test_sets_bar.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/segmented_control.h"

namespace tourlab::ui {
namespace {

constexpr auto kStoredTexts = std::to_array<std::pair<const char*, QString SweepSelection::*>>(
    {{"filter", &SweepSelection::filter},
     {"group", &SweepSelection::groupKey},
     {"rows", &SweepSelection::rowKey},
     {"columns", &SweepSelection::columnKey},
     {"distribution", &SweepSelection::distribution}});

}  // namespace

SweepViews::SweepViews()
    : QSplitter(Qt::Horizontal),
      scoreAction_(makeAction(this, "scoreSweep", tr("S&core on other sizes"))),
      showAllAction_(makeAction(this, "clearBrushes", tr("Show all runs"))),
      metricBox_(makeComboBox("sweepOutcome", tr("Metric"), toQStringList(kSweepMetricNames))),
      problemBox_(makeComboBox("sweepProblem", tr("The problem that every view shows"))),
      tableKindBar_(
          new SegmentedControl("sweepTableKind", tr("Rows of the table"), {tr("Settings"), tr("Runs")})),
      conclusionsView_(new ConclusionsView),
      plots_(new SweepPlots(selection_, scoreAction_)),
      tableView_(setWidgetNames(new ResultView, "sweepTable", tr("The sweep's results"))),
      tableCard_(makeTableCard()) {
  scoreAction_->setIconText(tr("Score"));
  for (QAction* action : getMenuActions()) action->setEnabled(false);
  auto* column = new QSplitter(Qt::Vertical);
  column->addWidget(plots_);
  column->addWidget(tableCard_);
  addWidget(makeConclusionsCard());
  addWidget(column);
  // The sizes are proportions.
  setSizes({3200, 6800});
  column->setSizes({7000, 3000});
  for (QSplitter* splitter : std::initializer_list<QSplitter*>{this, column})
    splitter->setChildrenCollapsible(false);

  for (Job* job : getJobs()) plots_->watchJob(*job);
  for (const Job* job : {&historyJob_, &analysisJob_, &scoreJob_})
    connect(job, &Job::failed, this, &SweepViews::failed);
  connect(plots_, &SweepPlots::selectionChanged, this, &SweepViews::startAnalysis);
  connect(plots_, &SweepPlots::runsSelected, this, &SweepViews::runsSelected);
  connect(plots_, &SweepPlots::runsActivated, this, &SweepViews::runsActivated);
  connect(scoreAction_, &QAction::triggered, this, &SweepViews::scoreOtherSizes);
  connect(showAllAction_, &QAction::triggered, this, [this] {
    plots_->clearBrushes();
    startAnalysis();
  });
}

Card* SweepViews::makeConclusionsCard() {
  auto* card = new Card("sweepConclusionsCard", tr("Conclusions"));
  auto* row = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  for (QComboBox* box : {metricBox_, problemBox_}) {
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row->addWidget(box, 1);
  }
  card->getContentLayout()->addLayout(row);
  card->getContentLayout()->addWidget(conclusionsView_, 1);
  card->setHint(tr("95% intervals over seeds · Click an axis to plot it"));
  card->setMinimumWidth(metrics::kPanelWidth);
  connect(metricBox_, &QComboBox::currentIndexChanged, this, [this](int index) {
    selection_.metric = static_cast<SweepMetric>(index);
    startAnalysis();
  });
  connect(problemBox_, &QComboBox::currentIndexChanged, this, [this] {
    selection_.filter = problemBox_->currentData().toString();
    plots_->clearBrushes();
    startAnalysis();
  });
  connect(conclusionsView_, &ConclusionsView::axisSelected, this, [this](const QString& key) {
    selection_.groupKey = selection_.rowKey = key;
    startAnalysis();
  });
  return card;
}

Card* SweepViews::makeTableCard() {
  auto* card = new Card("sweepTableCard", {}, tableView_);
  card->addHeaderWidget(tableKindBar_);
  QToolButton* showAll = makeActionButton(showAllAction_);
  card->addHeaderWidget(showAll);
  tableView_->setSelectionBehavior(QAbstractItemView::SelectRows);
  connect(showAllAction_, &QAction::changed, showAll,
          [=, this] { showAll->setVisible(showAllAction_->isEnabled()); });
  connect(tableKindBar_, &QTabBar::currentChanged, this, [this](int index) {
    selection_.listsRuns = index == 1;
    startAnalysis();
  });
  connect(tableView_, &ResultView::cellSelected, this,
          [this](std::size_t row) { emit runsSelected(analysis_->tableRows.at(row)); });
  connect(tableView_, &ResultView::cellActivated, this,
          [this](std::size_t row) { emit runsActivated(analysis_->tableRows.at(row)); });
  return card;
}

void SweepViews::setSweep(const std::shared_ptr<const SweepLibrary::Snapshot>& sweep) {
  const auto previous = std::exchange(sweep_, sweep);
  const bool isSamePath = previous && sweep && previous->directory.getPath() == sweep->directory.getPath();
  if (!isSamePath || previous->specWriteTime != sweep->specWriteTime) {
    historyJob_.cancel();
    history_.reset();
  }
  if (!isSamePath) {
    for (Job* job : {&analysisJob_, &scoreJob_}) job->cancel();
    plots_->clearBrushes();
    showsStoredSets_ = false;
    scoreAction_->setEnabled(false);
  }
  if (!sweep) return;
  if (!isSamePath) {
    selection_ = {
        sweep->hasRunDirectories || sweep->estimate.pendingRunCount > 0 ? SweepTab::Curves : SweepTab::Pivot,
        selectDefaultMetric(sweep->schedule->points.front().config)};
  }
  readHistory();
  startAnalysis();
}

SweepInput SweepViews::makeInput() const {
  return {toQString(sweep_->directory.getName()), SweepSlice::fromSchedule(sweep_->schedule),
          sweep_->directory, history_};
}

// A request in progress is never replaced, since the first read of a large sweep outlasts many polls.
void SweepViews::readHistory() {
  if (historyJob_.isBusy()) return;
  const auto compute = [sweep = sweep_, previous = history_](const ExecutionContext& context) {
    auto history = previous ? std::make_shared<SweepHistory>(*previous) : std::make_shared<SweepHistory>();
    history->update(sweep->directory, *sweep->schedule, {1, context.stopToken, context.onProgress});
    return history;
  };
  historyJob_.start(tr("Reading the curves"), compute,
                    [this, sweep = sweep_](std::shared_ptr<SweepHistory> history) {
                      history_ = std::move(history);
                      if (sweep != sweep_) readHistory();
                      startAnalysis();
                    });
}

void SweepViews::startAnalysis() {
  if (!sweep_) return;
  analysisJob_.startThrottled(
      tr("Analysing the sweep"),
      [input = makeInput(), selection = selection_](const ExecutionContext& context) {
        return SweepAnalysis::compute(input, selection, context);
      },
      [this](SweepAnalysis analysis) { showAnalysis(std::move(analysis)); });
}

void SweepViews::listProblems() {
  const SweepSchedule& schedule = *analysis_->slice.schedule;
  std::set<SweepPoint::Problem> problems;
  for (const SweepPoint& point : schedule.points) problems.insert(point.getProblem());
  const bool variesCities = std::ranges::count(schedule.keys, "cities") > 0;
  const bool variesDistribution = std::ranges::count(schedule.keys, "distribution") > 0;
  QStringList labels{variesDistribution ? tr("all problems") : tr("all sizes")};
  QStringList filters{QString()};
  for (const auto& [cityCount, distribution] : problems) {
    const QString name = toQString(getEnumName(kDistributionNames, distribution));
    labels << (variesDistribution ? tr("%1 cities, %2").arg(cityCount).arg(name)
                                  : tr("%1 cities").arg(cityCount));
    filters << QString((variesCities ? QString("cities=%1 ").arg(cityCount) : "") +
                       (variesDistribution ? "distribution=" + name : ""))
                   .trimmed();
  }
  setComboItems(problemBox_, labels, labels.value(filters.indexOf(selection_.filter)));
  for (int i = 0; i < problemBox_->count(); ++i) problemBox_->setItemData(i, filters[i]);
  problemBox_->setVisible(problems.size() > 1);
}

void SweepViews::showAnalysis(SweepAnalysis analysis) {
  analysis_ = std::make_shared<const SweepAnalysis>(std::move(analysis));
  const QSignalBlocker metricBlocker(metricBox_);
  const QSignalBlocker tableKindBlocker(tableKindBar_);
  metricBox_->setCurrentIndex(static_cast<int>(selection_.metric));
  tableKindBar_->setCurrentIndex(selection_.listsRuns ? 1 : 0);
  listProblems();
  conclusionsView_->showAnalysis(*analysis_);
  plots_->showAnalysis(analysis_, !history_);
  tableView_->setTable(analysis_->table);
  if (!analysis_->generalisation.isEmpty() && !std::exchange(showsStoredSets_, true))
    plots_->getTestSetsBar().setSets(analysis_->generalisation.getSets());
  scoreAction_->setEnabled(analysis_->slice.hasScores());
  showAllAction_->setIconText(tr("Brushed: %1 of %2 runs. Show all")
                                  .arg(analysis_->slice.runs.size())
                                  .arg(analysis_->unbrushedRunCount));
  showAllAction_->setEnabled(!selection_.brushes.empty());
  emit analysisChanged();
}

void SweepViews::scoreOtherSizes() {
  selection_.tab = SweepTab::Generalisation;
  startAnalysis();
  try {
    const auto compute = [directory = sweep_->directory, slice = analysis_->slice,
                          sets = plots_->getTestSetsBar().getSets()](const ExecutionContext& context) {
      return Generalisation::update(directory, *slice.schedule, slice.runs, sets, context);
    };
    showsStoredSets_ = true;
    scoreJob_.start(tr("Scoring the settings"), compute, [this](const Generalisation&) { startAnalysis(); });
  } catch (const InputError& error) {
    emit failed(QString::fromUtf8(error.what()));
  }
}

std::vector<ExportableFigure> SweepViews::getFigures() const {
  const SweepSelection& shown = analysis_->selection;
  SweepInput input = makeInput();
  const QString name = input.title;
  input.slice = SweepSlice::fromSchedule(analysis_->slice.schedule);
  FigureOptions options;
  if (shown.metric != input.slice.metric)
    options.values["--outcome"] = getEnumName(kSweepMetricKeys, shown.metric);
  if (!shown.filter.isEmpty()) options.values["--only"] = shown.filter.toStdString();
  if (!shown.brushes.empty()) {
    input.slice.runs = analysis_->slice.runs;
    input.title = input.slice.runs.size() == 1
                      ? tr("%1: the brushed run").arg(name)
                      : tr("%1: the %2 brushed runs").arg(name, formatCount(std::ssize(input.slice.runs)));
  }
  std::vector<FigureInput> inputs{input};
  if (sweep_->hasRunDirectories) inputs.emplace_back(CurvesInput{{}, input});
  return listPageFigures(inputs, name, plots_->listFigureViews(options));
}

std::vector<FileExport> SweepViews::listTableExports() const {
  const SweepSlice& slice = analysis_->slice;
  std::vector<FileExport> exports{FileExport::fromTable(tr("The table below"), analysis_->table),
                                  FileExport::fromCsv(tr("Every run, as in results.csv"), "results",
                                                      [schedule = slice.schedule](const ExecutionContext&) {
                                                        return formatResultsCsv(*schedule);
                                                      })};
  if (!analysis_->conclusions.empty()) {
    exports.push_back(FileExport::fromTable(
        tr("The conclusions"), makeConclusionsTable(*slice.schedule, slice.runs, analysis_->conclusions),
        formatDifferencesCsv(analysis_->conclusions)));
  }
  plots_->addTableExport(exports);
  return exports;
}

PageState SweepViews::savePageState() const {
  PageState state{{"tab", static_cast<int>(selection_.tab)},
                  {"metric", static_cast<int>(selection_.metric)},
                  {"listsRuns", selection_.listsRuns}};
  for (const auto& [key, member] : kStoredTexts) state[key] = selection_.*member;
  return state;
}

void SweepViews::restorePageState(const PageState& state) {
  const auto readEnum = [&]<class Enum>(const char* key, Enum current, Enum last) {
    return static_cast<Enum>(
        std::clamp(state.value(key, static_cast<int>(current)).toInt(), 0, static_cast<int>(last)));
  };
  selection_.tab = readEnum("tab", selection_.tab, SweepTab::Study);
  selection_.metric = readEnum("metric", selection_.metric, SweepMetric::Seconds);
  selection_.listsRuns = state.value("listsRuns", selection_.listsRuns).toBool();
  for (const auto& [key, member] : kStoredTexts)
    selection_.*member = state.value(key, selection_.*member).toString();
  startAnalysis();
}

}  // namespace tourlab::ui
