#include "ui/analyse/analyse_page.h"

#include <algorithm>
#include <filesystem>
#include "core/analysis/analysis_tables.h"
#include "core/support/files.h"
#include "ui/analyse/analysis_view.h"
#include "ui/widgets/cities_bar.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/model_picker.h"
#include "ui/widgets/segmented_control.h"

namespace tourlab::ui {
namespace {

constexpr const char* kOverCheckpointsKey = "overCheckpoints";
constexpr const char* kReferenceKey = "reference";
constexpr std::array kReferenceSources{ReferenceSource::Automatic, ReferenceSource::Lk,
                                       ReferenceSource::Exact};
constexpr int kGeneratedCount = 200;

}  // namespace

AnalysePage::AnalysePage(RunLibrary& library, Cities& cities, const SharedActions& shared)
    : cities_(cities),
      mainPicker_(new ModelPicker(library, "analyse", tr("Model"))),
      comparisonPicker_(new ModelPicker(library, "analyseSecond", tr("Compare with"), tr("none"))),
      tabs_(
          new SegmentedControl("analyseTabs", tr("Analysis"),
                               {tr("Heads"), tr("Ablation"), tr("Errors"), tr("Sensitivity"), tr("Probe")})),
      overCheckpoints_(makeCheckBox("overCheckpoints", tr("Over checkpoints"),
                                    tr("Analyses up to 12 of the run's step checkpoints."))),
      reference_(makeComboBox("analyseReference", tr("The solver of the reference tours"),
                              {tr("Reference: automatic"), tr("Reference: lk"), tr("Reference: exact")})),
      views_(new QStackedWidget),
      toolRows_(new QWidget),
      rerun_(makePageAction(this, "analyseAgain", tr("Analyse a&gain"), Qt::CTRL | Qt::Key_R)),
      generateSet_(makeAction(this, "analyseSet", tr("Use %1 &random instances").arg(kGeneratedCount))) {
  generateSet_->setToolTip(
      tr("Generates instances of the size and the distribution that the model was trained on"));
  for (int index = 0; index < tabs_->count(); ++index) {
    auto* view = new AnalysisView(static_cast<AnalysisKind>(index));
    views_->addWidget(view);
    menuActions_ << makeAction(this, "analyse" + tabs_->tabText(index), tabs_->tabText(index));
    connect(menuActions_.back(), &QAction::triggered, this, [this, index] {
      emit navigationRequested(PageId::Analyse, {{state_key::kTab, toQString(kAnalysisNames[index])}});
    });
    connect(view, &AnalysisView::inspectionRequested, this, &AnalysePage::inspectResult);
    connect(&view->getSession(), &AnalysisSession::changed, this, &Page::resultsChanged);
  }
  menuActions_ << nullptr << generateSet_ << rerun_;
  createLayout(shared);

  // Restoring a state changes several controls in turn.
  constexpr int kDebounceMs = 50;
  debounceTimer_.setSingleShot(true);
  debounceTimer_.setInterval(kDebounceMs);
  connect(&debounceTimer_, &QTimer::timeout, this, &AnalysePage::startAnalysis);
  for (const ModelPicker* picker : {mainPicker_, comparisonPicker_})
    connect(picker, &ModelPicker::selectionChanged, this, &AnalysePage::updateControls);
  connect(tabs_, &QTabBar::currentChanged, this, &AnalysePage::updateControls);
  connect(overCheckpoints_, &QCheckBox::toggled, this, &AnalysePage::updateControls);
  connect(reference_, &QComboBox::currentIndexChanged, this, &AnalysePage::updateControls);
  connect(&cities_, &Cities::datasetChanged, this, &AnalysePage::updateControls);
  connect(&library, &RunLibrary::checkpointOpened, mainPicker_, &ModelPicker::selectSource);
  connect(&library, &RunLibrary::selectionChanged, this, [this, &library] {
    if (const auto& record = library.getSelectedRecord(); record && !isVisible())
      mainPicker_->selectSource(record->directory.getPath());
  });
  connect(generateSet_, &QAction::triggered, this, &AnalysePage::generateSet);
  connect(rerun_, &QAction::triggered, this, [this] {
    requests_[tabs_->currentIndex()].reset();
    startAnalysis();
  });
  mainPicker_->selectSource(kDefaultModelName);
}

void AnalysePage::createLayout(const SharedActions& shared) {
  auto* citiesBar = new CitiesBar(cities_, shared, "analyse", {generateSet_});
  citiesBar->hideInstanceChoice();
  citiesBar->addWidget(mainPicker_);
  citiesBar->addWidget(comparisonPicker_);
  generateSetButton_ = makeActionButton(generateSet_);
  auto* tabRow = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  tabRow->addWidget(tabs_);
  tabRow->addWidget(generateSetButton_);
  tabRow->addStretch();
  tabRow->addWidget(overCheckpoints_);
  tabRow->addWidget(reference_);
  auto* toolLayout = setLayoutSpacing(new QVBoxLayout(toolRows_), 0, spacing::kSmall);
  toolLayout->addWidget(citiesBar);
  toolLayout->addLayout(tabRow);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), spacing::kMedium, spacing::kMedium);
  layout->addWidget(toolRows_);
  layout->addWidget(views_, 1);
}

void AnalysePage::setPresenting(bool isPresenting) { setRowCollapsed(toolRows_, isPresenting); }

AnalysisView& AnalysePage::getCurrentView() const {
  return *static_cast<AnalysisView*>(views_->currentWidget());
}

bool AnalysePage::usesCheckpoints() const {
  return overCheckpoints_->isChecked() && RunDirectory::isRun(mainPicker_->getSource());
}

void AnalysePage::showEvent(QShowEvent* /*event*/) { updateControls(); }

void AnalysePage::updateControls() {
  views_->setCurrentIndex(tabs_->currentIndex());
  overCheckpoints_->setVisible(mainPicker_->getSource().is_absolute() &&
                               RunDirectory::isRun(mainPicker_->getSource()));
  comparisonPicker_->setEnabled(!usesCheckpoints());
  generateSetButton_->setVisible(cities_.getDataset()->instances.size() == 1);
  if (isVisible()) debounceTimer_.start();
  emit resultsChanged();
}

void AnalysePage::startAnalysis() {
  // A hidden tab would compete for the cores. It starts again when it is shown.
  for (int index = 0; index < views_->count(); ++index) {
    auto* view = static_cast<AnalysisView*>(views_->widget(index));
    if (index == tabs_->currentIndex() || !view->getSession().getJob().isBusy()) continue;
    view->cancel();
    requests_[index].reset();
  }
  std::optional<Request>& request = requests_[tabs_->currentIndex()];
  if (request && request->state == saveState() && request->dataset.lock() == cities_.getDataset()) return;
  request = {saveState(), cities_.getDataset()};
  std::vector sources{mainPicker_->getModelSource()};
  if (comparisonPicker_->hasSelection()) sources.push_back(comparisonPicker_->getModelSource());
  const auto listSubjects = [sources, isOverCheckpoints = usesCheckpoints()] {
    if (isOverCheckpoints) return AnalysisSubject::fromCheckpoints(sources.front().getPath());
    std::vector<AnalysisSubject> subjects;
    std::ranges::transform(sources, std::back_inserter(subjects), AnalysisSubject::fromModel);
    return subjects;
  };
  getCurrentView().start(listSubjects, cities_.getDataset(),
                         {{kReferenceSources.at(reference_->currentIndex())}, Cities::kMaxExactCityCount});
}

void AnalysePage::generateSet() {
  constexpr std::int64_t kMaxCityCount = 100;
  const ProblemConfig problem =
      mainPicker_->getModel() ? mainPicker_->getModel()->model.getConfig().problem : ProblemConfig();
  cities_.generateDataset({problem.distribution, std::min(problem.cityCount, kMaxCityCount), kGeneratedCount,
                           EvaluationConfig().testSeed});
}

void AnalysePage::inspectResult(std::size_t resultIndex, PageState state) {
  const std::optional<std::int64_t> step = getCurrentView().getResults()->at(resultIndex).checkpointStep;
  (resultIndex == 0 || step ? mainPicker_ : comparisonPicker_)
      ->saveState(state, state_key::kModel, state_key::kCheckpoint);
  if (step) state[state_key::kCheckpoint] = static_cast<qlonglong>(*step);
  if (!state.contains(state_key::kStep)) state[state_key::kStep] = cities_.getInstance()->cityCount / 3;
  emit navigationRequested(PageId::Inspect, state);
}

bool AnalysePage::hasResults() const { return getCurrentView().getResults() != nullptr; }

std::vector<ExportableFigure> AnalysePage::getFigures() {
  AnalysisView& view = getCurrentView();
  const std::shared_ptr<const Dataset>& dataset = view.getSession().getDataset();
  return listPageFigures({AnalysisInput{view.getResults(), dataset}}, toQString(dataset->name),
                         view.listFigureViews());
}

std::vector<FileExport> AnalysePage::getTableExports() const {
  AnalysisView& view = getCurrentView();
  const ResultTable table = makeAnalysisTable(*view.getResults(), view.getSession().getDataset()->name);
  FileExport file = FileExport::fromTable(tr("The analysis's table"), table);
  // The CSV of errors has a row for each decision, so it is formatted in the background.
  file.write = [table, results = view.getResults()](const std::filesystem::path& path,
                                                    const ExecutionContext&) {
    writeFileAtomically(path, table.formatByExtension(path).value_or(formatAnalysisCsv(*results)));
  };
  return {file};
}

PageState AnalysePage::saveState() const {
  PageState state{{state_key::kTab, toQString(kAnalysisNames[tabs_->currentIndex()])},
                  {kOverCheckpointsKey, usesCheckpoints()},
                  {kReferenceKey, reference_->currentIndex()}};
  mainPicker_->saveState(state, state_key::kModel, state_key::kCheckpoint);
  comparisonPicker_->saveState(state, state_key::kComparisonModel, state_key::kComparisonCheckpoint);
  return state;
}

void AnalysePage::restoreState(const PageState& state) {
  mainPicker_->restoreState(state, state_key::kModel, state_key::kCheckpoint);
  comparisonPicker_->restoreState(state, state_key::kComparisonModel, state_key::kComparisonCheckpoint);
  overCheckpoints_->setChecked(state.value(kOverCheckpointsKey, overCheckpoints_->isChecked()).toBool());
  reference_->setCurrentIndex(
      std::clamp(state.value(kReferenceKey, reference_->currentIndex()).toInt(), 0, reference_->count() - 1));
  tabs_->setCurrentIndex(
      static_cast<int>(toQStringList(kAnalysisNames).indexOf(state[state_key::kTab].toString())));
}

std::vector<Job*> AnalysePage::getJobs() {
  std::vector<Job*> jobs;
  for (AnalysisView* view : findChildren<AnalysisView*>()) jobs.push_back(&view->getSession().getJob());
  return jobs;
}

}  // namespace tourlab::ui
