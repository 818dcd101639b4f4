#include "ui/compare/generalisation_view.h"

#include <QBoxLayout>
#include <QRegularExpression>
#include <QScopedValueRollback>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/evaluation/comparison_table.h"
#include "core/support/names.h"
#include "ui/compare/comparison_verdict.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

namespace {

// A series for each method or group of seeds, with the mean gap of each size and the range over the seeds.
std::vector<OverlayPlot::Series> makeGapSeries(
    const std::vector<std::pair<InstanceSpec, MethodResults>>& results, Distribution distribution) {
  struct Group {
    QString name;
    MethodOrigin origin;
    std::map<double, std::vector<double>> gapsBySize = {};
  };
  std::vector<Group> groups;
  for (const auto& [set, result] : results) {
    for (std::size_t i = 0; i < result.origins.size() && set.distribution == distribution; ++i) {
      const MethodOrigin& origin = result.origins[i];
      const QString name = toQString(result.comparison.evaluations[i].method);
      auto group = std::ranges::find_if(groups, [&](const Group& each) {
        return origin.seedGroup ? each.origin.seedGroup == origin.seedGroup : each.name == name;
      });
      if (group == groups.end()) group = groups.insert(group, Group{});
      // The oldest seed comes last, and names the group, as in the list of runs.
      group->name = name;
      group->origin = origin;
      if (const auto gap =
              summariseEvaluation(result.comparison.evaluations[i], result.comparison.references).meanGap)
        group->gapsBySize[static_cast<double>(set.cityCount)].push_back(*gap);
    }
  }
  std::vector<OverlayPlot::Series> series;
  for (const Group& group : groups) {
    std::vector<CurvePoint> means, minima, maxima;
    std::size_t seedCount = 0;
    for (const auto& [size, gaps] : group.gapsBySize) {
      seedCount = std::max(seedCount, gaps.size());
      means.push_back({size, std::reduce(gaps.begin(), gaps.end()) / static_cast<double>(gaps.size())});
      minima.push_back({size, std::ranges::min(gaps)});
      maxima.push_back({size, std::ranges::max(gaps)});
    }
    OverlayPlot::Series& added = series.emplace_back();
    added.name = group.name;
    added.seedCount = std::max<std::size_t>(1, seedCount);
    added.colour = group.origin.colour;
    added.line = Curve(means);
    added.hasMarkers = true;
    if (seedCount > 1) std::tie(added.lowerEdge, added.upperEdge) = std::pair(Curve(minima), Curve(maxima));
  }
  return series;
}

// It names the best model on the largest size, or the best solver if there is no model.
QString formatGeneralisationVerdict(const std::vector<OverlayPlot::Series>& series, std::size_t solverCount) {
  const auto rank = [](const OverlayPlot::Series& each) {
    return each.line.isEmpty() ? std::pair(0.0, 0.0)
                               : std::pair(-each.line.getPoints().back().x, each.line.getPoints().back().y);
  };
  const auto candidates = std::span(series).subspan(solverCount < series.size() ? solverCount : 0);
  const auto best = std::ranges::min_element(candidates, {}, rank);
  if (best == candidates.end() || best->line.isEmpty()) return {};
  const auto [size, gap] = best->line.getPoints().back();
  return (solverCount < series.size() ? GeneralisationView::tr("Best model on %1 cities: %2, at %3")
                                      : GeneralisationView::tr("Best solver on %1 cities: %2, at %3"))
      .arg(formatCount(std::llround(size)), best->name, formatPercent(gap, 2));
}

}  // namespace

GeneralisationView::GeneralisationView(Cities& cities)
    : cities_(cities),
      sizes_(setWidgetNames(new QLineEdit("20, 50, 100"), "transferSizes", tr("Numbers of cities"))),
      count_(makeSpinBox("transferCount", tr("Instances in each set"), 2, kMaxInstances, 200)),
      verdict_(makeVerdictLabel("transferVerdict")),
      plottedDistribution_(makeComboBox("transferPlotted", tr("Distribution to plot"))),
      plot_(setWidgetNames(new OverlayPlot, "transferPlot", tr("Gap against size"))),
      table_(new ComparisonTree("transfer", tr("Results by test set and method"))),
      plotCard_(new Card("transferCurves", tr("Gap against size"), plot_)),
      tableCard_(new Card("transferResults", tr("Results"), table_)) {
  for (const QString& name : toQStringList(kDistributionNames)) {
    distributions_ << makeAction(this, "transfer-" + name, name);
    distributions_.back()->setCheckable(true);
  }
  QToolButton* distributionButton =
      makeMenuButton("transferDistributions", tr("Distributions"), distributions_);
  for (const QAction* action : distributions_) {
    connect(action, &QAction::toggled, this, [this, distributionButton] {
      QStringList names;
      for (const QAction* each : distributions_) {
        if (each->isChecked()) names << each->text();
      }
      distributionButton->setText(
          names.size() > 2 || names.isEmpty() ? tr("%1 distributions").arg(names.size()) : names.join(", "));
    });
  }
  for (const Distribution defaultDistribution : {Distribution::Uniform, Distribution::Clustered})
    distributions_[static_cast<int>(defaultDistribution)]->setChecked(true);
  auto* sizeRow = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  sizeRow->addWidget(new QLabel(tr("Cities")));
  sizeRow->addWidget(sizes_, 1);
  sizeRow->addWidget(distributionButton);
  sizeRow->addWidget(new QLabel(tr("Instances")));
  sizeRow->addWidget(count_);
  sizeRow->addStretch(1);
  plottedDistribution_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  plotCard_->addHeaderWidget(plottedDistribution_);
  plotCard_->setHint(tr("A band spans the runs that differ only in their seed · point to read values"));
  plot_->setMinimumHeight(metrics::kModeBarWidth);
  tableCard_->addHeaderWidget(table_->getBaselineBox());
  tableCard_->setHint(tr("Double-click a row to open its worst instance"));
  tableCard_->watchJob(comparisonJob_);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kSmall);
  layout->addLayout(sizeRow);
  layout->addWidget(verdict_);
  layout->addWidget(plotCard_, 3);
  layout->addWidget(tableCard_, 2);

  for (const Job* job : {&comparisonJob_, &openJob_}) connect(job, &Job::failed, this, &Page::failed);
  connect(table_, &ComparisonTree::baselineChanged, this, &GeneralisationView::showResults);
  connect(table_, &QTreeWidget::activated, this, &GeneralisationView::openRow);
  connect(plottedDistribution_, &QComboBox::activated, this, &GeneralisationView::showPlot);
  showResults();
}

PageState GeneralisationView::saveState() const {
  QStringList names;
  for (const QAction* action : distributions_) {
    if (action->isChecked()) names << action->text();
  }
  return {{"sizes", sizes_->text()}, {"instanceCount", count_->value()}, {"distributions", names}};
}

void GeneralisationView::restoreState(const PageState& state) {
  if (!state.contains("sizes")) return;
  sizes_->setText(state["sizes"].toString());
  count_->setValue(state["instanceCount"].toInt());
  for (QAction* action : distributions_)
    action->setChecked(state["distributions"].toStringList().contains(action->text()));
}

std::vector<InstanceSpec> GeneralisationView::getTestSets() const {
  std::vector<int> cityCounts;
  for (const QString& word : sizes_->text().split(QRegularExpression(R"([\s,;]+)"), Qt::SkipEmptyParts)) {
    const int cityCount = word.toInt();
    if (cityCount < 1)
      throw InputError("cities: {} is not a number of cities", quoteForMessage(word.toStdString()));
    // The plot would count a repeated size as another seed.
    if (std::ranges::count(cityCounts, cityCount) == 0) cityCounts.push_back(cityCount);
  }
  std::vector<InstanceSpec> sets;
  for (int distribution = 0; distribution < distributions_.size(); ++distribution) {
    if (!distributions_[distribution]->isChecked()) continue;
    for (const int cityCount : cityCounts)
      sets.push_back({static_cast<Distribution>(distribution), cityCount, count_->value(),
                      Config().evaluation.testSeed});
  }
  if (sets.empty())
    throw InputError("Give at least one number of cities, and check at least one distribution.");
  return sets;
}

void GeneralisationView::startComparison(const ComparisonPlan& plan) {
  try {
    const auto compute = [plan, sets = getTestSets()](const ExecutionContext& context) {
      Results results;
      for (const InstanceSpec& set : sets)
        results.emplace_back(
            set, plan.runOn(generateTestSet(set), context.makePartContext(results.size(), sets.size())));
      return results;
    };
    comparisonJob_.start(tr("Comparing"), compute, [this](Results results) {
      results_ = std::move(results);
      QStringList errors;
      plottedDistribution_->clear();
      for (const auto& [set, result] : results_) {
        const QString name = toQString(getEnumName(kDistributionNames, set.distribution));
        if (plottedDistribution_->findText(name) < 0)
          plottedDistribution_->addItem(name, static_cast<int>(set.distribution));
        for (const std::string& error : result.comparison.errors) errors << toQString(error);
      }
      std::erase_if(results_, [](const auto& result) { return result.second.origins.empty(); });
      showResults();
      errors.removeDuplicates();
      if (!errors.isEmpty()) emit failed(errors.join('\n'));
    });
  } catch (const InputError& error) {
    emit failed(QString::fromUtf8(error.what()));
  }
}

void GeneralisationView::showResults() {
  table_->resetColumns(tr("the reference that each heading names"), /*isSet=*/true);
  for (const auto& [set, result] : results_) {
    table_->addComparison(result, tr("%1 cities, %2; gaps to %3")
                                      .arg(formatCount(set.cityCount),
                                           toQString(getEnumName(kDistributionNames, set.distribution)),
                                           toQString(describeReferences(result.comparison.references))));
  }
  if (results_.empty()) {
    auto* note =
        new QTreeWidgetItem(table_, {tr("Check the models and solvers on the left, then press Compare.")});
    note->setFirstColumnSpanned(true);
    note->setDisabled(true);
  }
  showPlot();
}

void GeneralisationView::showPlot() {
  plot_->setSeries(
      makeGapSeries(results_, static_cast<Distribution>(plottedDistribution_->currentData().toInt())),
      tr("cities"), tr("mean gap (%)"), /*logarithmic=*/false);
  const auto isSolver = [](const MethodOrigin& origin) { return !origin.model; };
  verdict_->setText(formatGeneralisationVerdict(
      plot_->getSeries(),
      results_.empty() ? 0 : std::ranges::count_if(results_.front().second.origins, isSolver)));
  verdict_->setVisible(hasFigure());
  plotCard_->setVisible(hasResults());
  emit resultsChanged();
}

void GeneralisationView::openRow(const QModelIndex& index) {
  if (!index.parent().isValid()) return;
  const auto& [set, result] = results_.at(index.parent().row());
  const std::vector<double> gaps =
      summariseEvaluation(result.comparison.evaluations.at(index.row()), result.comparison.references).gaps;
  PageState state{{state_key::kInstance, static_cast<int>(std::ranges::max_element(gaps) - gaps.begin())}};
  if (const auto& model = result.origins[index.row()].model)
    state[state_key::kModel] = toQString(model->getPath().string());
  openJob_.start(
      tr("Generating the test set"),
      [spec = set](const ExecutionContext&) {
        return Dataset{
            fmt::format("{}-{}", getEnumName(kDistributionNames, spec.distribution), spec.cityCount),
            generateTestSet(spec)};
      },
      [this, state](Dataset dataset) {
        const QScopedValueRollback opening(isOpeningSet_, true);
        cities_.openDataset(std::move(dataset), state[state_key::kInstance].toInt());
        emit navigationRequested(PageId::Inspect, state);
      });
}

std::vector<ExportableFigure> GeneralisationView::getFigures() {
  return {{tr("Gap against size"), plotCard_,
           plot_->makeFigure("gap-against-size-" + plottedDistribution_->currentText(), {})}};
}

std::vector<FileExport> GeneralisationView::getTableExports() const {
  std::string csv;
  ResultTable printedTable{
      "sizes-and-distributions",
      fmt::format("Means and 95% intervals over each set's instances. Differences are from {}.",
                  table_->getBaselineBox()->currentIndex() > 0
                      ? table_->getBaselineBox()->currentData().toString().toStdString()
                      : "the set's best model")};
  for (const auto& [set, result] : results_) {
    const Comparison& comparison = result.comparison;
    const Evaluation* baseline = &table_->getBaseline(comparison);
    const ResultTable setTable =
        makeComparisonTable(comparison.evaluations, comparison.references, {}, baseline);
    printedTable.columns = {"distribution", "cities"};
    printedTable.columns.insert(printedTable.columns.end(), setTable.columns.begin(), setTable.columns.end());
    for (std::vector<ResultCell> row : setTable.rows) {
      row.insert(row.begin(), {{std::string(getEnumName(kDistributionNames, set.distribution))},
                               ResultCell::fromNumber(set.cityCount, 0)});
      printedTable.rows.push_back(std::move(row));
    }
    const std::string table = formatComparisonCsv(comparison.evaluations, comparison.references, baseline);
    std::string_view rows = table;
    const std::string_view header = takeLine(rows);
    if (csv.empty()) csv = fmt::format("distribution,cities,{}\n", header);
    while (!rows.empty())
      csv += fmt::format("{},{},{}\n", getEnumName(kDistributionNames, set.distribution), set.cityCount,
                         takeLine(rows));
  }
  return {FileExport::fromTable(tr("The methods on each set"), printedTable, csv)};
}

}  // namespace tourlab::ui
