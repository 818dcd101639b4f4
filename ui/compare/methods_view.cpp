#include "ui/compare/methods_view.h"

#include <fmt/ranges.h>

#include "core/evaluation/comparison_table.h"
#include "core/evaluation/instance_tables.h"
#include "core/support/files.h"
#include "ui/compare/comparison_verdict.h"
#include "ui/compare/instances_card.h"
#include "ui/figures/comparison_figures.h"
#include "ui/figures/scene_figure.h"
#include "ui/widgets/card.h"
#include "ui/widgets/cities_bar.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/page_figures.h"

namespace tourlab::ui {

MethodsView::MethodsView(Cities& cities, const SharedActions& shared)
    : cities_(cities),
      verdict_(new ComparisonVerdict),
      table_(new ComparisonTree("comparison", tr("Results by method"))),
      tours_(setWidgetNames(new TourGrid({}), "comparedTours", tr("Each method's tour"))),
      tableCard_(new Card("results", tr("Results"), table_)),
      gapsCard_(new InstancesCard),
      toursCard_(new Card("methodTours", tr("Tours"), tours_)) {
  tableCard_->addHeaderWidget(table_->getBaselineBox());
  toursCard_->watchJob(comparisonJob_);
  tours_->setMinimumSize(QSize(1, 1) * metrics::kModeBarWidth);
  auto* bar = new CitiesBar(cities, shared, "compare");
  bar->hideExportButton();
  auto* figureRow = setLayoutSpacing(new QHBoxLayout, 0, spacing::kMedium);
  figureRow->addWidget(gapsCard_, 1);
  figureRow->addWidget(toursCard_, 1);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kSmall);
  layout->addWidget(bar);
  layout->addWidget(verdict_);
  layout->addWidget(setWidgetNames(skipped_, "compareSkipped", tr("Instances that were not solved")));
  layout->addWidget(tableCard_);
  layout->addLayout(figureRow, 1);

  connect(table_, &ComparisonTree::baselineChanged, this, &MethodsView::showResults);
  connect(table_, &QTreeWidget::activated, this,
          [this](const QModelIndex& index) { inspectMethod(index.row()); });
  connect(tours_, &TourGrid::sceneClicked, this,
          [this](int index) { table_->setCurrentItem(table_->topLevelItem(index)); });
  connect(tours_, &TourGrid::sceneActivated, this, &MethodsView::inspectMethod);
  connect(gapsCard_, &InstancesCard::instanceSelected, &cities_, &Cities::setInstanceIndex);
  connect(gapsCard_, &InstancesCard::resultActivated, this, [this](int instanceIndex, int methodIndex) {
    cities_.setInstanceIndex(instanceIndex);
    if (results_.origins[methodIndex].model || results_.origins[methodIndex].isImported)
      inspectMethod(methodIndex);
  });
  connect(&comparisonJob_, &Job::failed, this, &Page::failed);
  connect(&cities_, &Cities::tourOpened, this, &MethodsView::addOpenedTours);
  connect(&cities_, &Cities::referenceChanged, this, [this] {
    if (cities_.getDataset()->instances.size() == 1) showResults();
  });
  connect(&cities_, &Cities::instanceChanged, this, &MethodsView::showTours);
  connect(&cities_, &Cities::datasetChanged, this, [this] {
    comparisonJob_.cancel();
    const bool hadResults = hasResults();
    results_ = {};
    uncheckedTours_.clear();
    if (hadResults) showResults();
  });
  showResults();
}

// The table repeats the headline numbers, so a low window gives their space to the figures.
void MethodsView::resizeEvent(QResizeEvent* /*event*/) {
  verdict_->setNumbersVisible(height() >= scalePixels(metrics::kMinWindowHeight));
}

void MethodsView::startComparison(ComparisonPlan plan) {
  if (cities_.getInstance()->cityCount == 0) {
    emit failed(tr("There are no cities yet: draw some on the Inspect page, or open a file."));
    return;
  }
  std::ranges::copy_if(
      cities_.getOpenedTours(), std::back_inserter(plan.tours),
      [&](const ImportedTours& opened) { return std::ranges::count(plan.uncheckedTours, opened.name) == 0; });
  comparisonJob_.start(
      tr("Comparing"),
      [plan, dataset = cities_.getDataset()](const ExecutionContext& context) {
        MethodResults results = plan.runOn(dataset->instances, context);
        if (dataset->instances.size() == 1 || results.origins.empty()) return results;
        results.instanceTable =
            std::make_shared<const ResultTable>(makeInstanceTable(results.comparison, dataset->name));
        results.sizeTable =
            std::make_shared<const ResultTable>(makeSizeTable(results.comparison, dataset->name));
        std::ranges::move(describeUnsolvedInstances(results.comparison),
                          std::back_inserter(results.comparison.errors));
        return results;
      },
      [this, uncheckedTours = plan.uncheckedTours](MethodResults results) {
        results_ = std::move(results);
        uncheckedTours_ = uncheckedTours;
        showResults();
      });
}

// A set is compared again instead.
void MethodsView::addOpenedTours() {
  if (cities_.getDataset()->instances.size() > 1) return;
  for (const auto& opened : cities_.getOpenedTours()) {
    std::vector<Evaluation>& evaluations = results_.comparison.evaluations;
    if (std::ranges::count(uncheckedTours_, opened.name) > 0) continue;
    const auto index = std::ranges::find(evaluations, opened.name, &Evaluation::method) - evaluations.begin();
    evaluations.resize(std::max<std::size_t>(evaluations.size(), index + 1));
    results_.origins.resize(evaluations.size());
    evaluations[index] = evaluateMethod(opened, cities_.getDataset()->instances, {});
    results_.origins[index] = {.colour = Colours::getLight().foreground, .isImported = true};
  }
  showResults();
}

// A background job may have proven a single instance's optimum in the meantime.
void MethodsView::applyInstanceReference() {
  const auto& known = cities_.getReference();
  if (cities_.getDataset()->instances.size() == 1 && known &&
      (results_.comparison.references.empty() || known->isOptimum()))
    results_.comparison.references = {*known};
}

void MethodsView::showResults() {
  skipped_->setMessage(toQString(fmt::to_string(fmt::join(results_.comparison.errors, "\n"))));
  applyInstanceReference();
  const bool isSet = cities_.getDataset()->instances.size() > 1;
  const QString reference = results_.comparison.references.empty()
                                ? tr("the reference")
                                : toQString(describeReferences(results_.comparison.references));
  table_->resetColumns(reference, isSet);
  table_->addComparison(results_);
  const auto shortest = std::ranges::min_element(
      results_.comparison.evaluations, {},
      [](const Evaluation& each) { return summariseEvaluation(each, {}).meanLength; });
  table_->setCurrentItem(
      table_->topLevelItem(static_cast<int>(shortest - results_.comparison.evaluations.begin())));
  tableCard_->setVisible(hasResults());
  verdict_->setVisible(hasResults());
  if (hasResults()) verdict_->showResults(results_);
  toursCard_->setHint(hasResults() ? tr("Double-click a model's tour to inspect it") : QString());
  table_->updateGeometry();
  gapsCard_->showResults(results_);
  gapsCard_->setVisible(isSet && hasResults());
  showTours();
}

void MethodsView::showTours() {
  const std::optional<std::size_t> comparedIndex = findComparedIndex();
  tours_->setEmptyNote(comparedIndex ? tr("Check the models and solvers on the left, then press "
                                          "Compare.\nFor means and intervals, open or generate a test set.")
                                     : tr("Not every method solved this instance."));
  std::vector<TourScene> scenes =
      comparedIndex ? makeComparisonScenes(results_.comparison, cities_.getInstance(), *comparedIndex)
                    : std::vector<TourScene>();
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    scenes[i].tourColour = results_.origins[i].colour;
    // Beside the distribution, there is room for the gap but not for the length.
    if (!gapsCard_->isHidden())
      scenes[i].caption = scenes[i].caption.section('\n', 0, -2) + '\n' + scenes[i].caption.section(' ', -1);
  }
  tours_->setScenes(std::move(scenes));
  emit resultsChanged();
}

void MethodsView::inspectMethod(int index) {
  const std::optional<ModelSource>& model = results_.origins.at(index).model;
  const auto imported = std::ranges::find(
      cities_.getOpenedTours(), results_.comparison.evaluations[index].method, &ImportedTours::name);
  if (results_.origins[index].isImported && imported != cities_.getOpenedTours().end()) {
    const Tour& tour = imported->tours[cities_.getInstanceIndex()];
    emit navigationRequested(PageId::Inspect, {{state_key::kInstance, cities_.getInstanceIndex()},
                                               {state_key::kForced, QVariantList(tour.begin(), tour.end())},
                                               {state_key::kStep, 0}});
    return;
  }
  if (!model) {
    toursCard_->setViewMaximised(true);
    return;
  }
  emit navigationRequested(PageId::Inspect, {{state_key::kModel, toQString(model->getPath().string())},
                                             {state_key::kInstance, cities_.getInstanceIndex()}});
}

std::optional<std::size_t> MethodsView::findComparedIndex() const {
  if (!results_.instanceTable) return 0;
  const auto rows = std::span(results_.comparison.instanceRows).first(cities_.getInstanceIndex() + 1);
  if (!rows.back().isSolvedByAll()) return std::nullopt;
  return std::ranges::count_if(rows, &InstanceRow::isSolvedByAll) - 1;
}

std::vector<ExportableFigure> MethodsView::getFigures() {
  const QString name = toQString(cities_.getDataset()->name);
  const auto comparison = std::make_shared<const Comparison>(results_.comparison);
  std::vector<FigureInput> inputs;
  std::vector<FigureView> views;
  if (results_.instanceTable) {
    inputs.emplace_back(ComparisonInput{name, comparison});
    views = gapsCard_->listFigureViews(name);
  }
  const std::optional<std::size_t> comparedIndex = findComparedIndex();
  if (!comparedIndex || cities_.getInstance()->points.empty())
    return listPageFigures(inputs, name, std::move(views));
  inputs.emplace_back(ToursInput{name, comparison, cities_.getInstance(), *comparedIndex});
  const TourScene& selectedScene = tours_->getScenes().at(std::max(0, table_->currentIndex().row()));
  views.push_back({.kind = "tour",
                   .widget = tours_,
                   .liveFigure = makeSceneFigure({}, name, {selectedScene.copyWithDetails()}),
                   .label = tr("The selected row's tour")});
  views.push_back({.kind = "tour", .widget = tours_, .fileStem = "tours"});
  return listPageFigures(inputs, name, std::move(views));
}

std::vector<FileExport> MethodsView::getTableExports() const {
  const std::string& name = cities_.getDataset()->name;
  const std::vector<Evaluation>& evaluations = results_.comparison.evaluations;
  const References& references = results_.comparison.references;
  const Evaluation* baseline = &table_->getBaseline(results_.comparison);
  std::vector exports{FileExport::fromTable(
                          tr("The table of methods"),
                          makeComparisonTable(evaluations, references,
                                              describeComparedInstances(results_.comparison, name), baseline),
                          formatComparisonCsv(evaluations, references, baseline)),
                      FileExport::fromCsv(tr("Each instance's results"), toQString(name) + "-solutions",
                                          [all = results_.comparison](const ExecutionContext&) {
                                            return formatSolutionsCsv(all.evaluations, all.references);
                                          })};
  if (results_.instanceTable) {
    exports.push_back({tr("The table of instances"), "instances.csv", exports.front().filter,
                       [table = results_.instanceTable, all = results_.comparison](
                           const std::filesystem::path& path, const ExecutionContext&) {
                         writeFileAtomically(
                             path, table->formatByExtension(path).value_or(formatInstancesCsv(all)));
                       }});
    exports.push_back(FileExport::fromTable(tr("The table of sizes"), *results_.sizeTable));
  }
  return exports;
}

FileExport MethodsView::getTourExport() const {
  const Evaluation& selected = results_.comparison.evaluations[std::max(0, table_->currentIndex().row())];
  return FileExport::fromTour(toQString(cities_.getDataset()->name + "-" + selected.method),
                              cities_.getInstance(), selected.solutions[findComparedIndex().value()].tour,
                              selected.method);
}

}  // namespace tourlab::ui
