#include "ui/analyse/analysis_view.h"

#include <QSizePolicy>
#include <algorithm>
#include <map>
#include "core/analysis/analysis_findings.h"
#include "core/analysis/analysis_tables.h"
#include "core/neural/ablation.h"
#include "ui/figures/analysis_figures.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/job_progress.h"

namespace tourlab::ui {
namespace {

constexpr int kChartCount = 4;
constexpr int kHeadGridCount = 2;
constexpr std::size_t kDecisionCount = 6;

}  // namespace

AnalysisView::AnalysisView(AnalysisKind kind)
    : kind_(kind),
      name_(toQString(getEnumName(kAnalysisNames, kind))),
      finding_(makePlainLabel(name_ + "Finding", tr("Finding"))),
      status_(setWidgetNames(new ElidedLabel, name_ + "Status", tr("Instances and method"))),
      method_(makeTextLabel({}, TextRole::Caption, TextTone::Muted)),
      combination_(makePlainLabel(name_ + "Combination", tr("The effect of the checked components"))),
      grid_(setLayoutSpacing(new QGridLayout, 0, spacing::kMedium)),
      decisions_(setWidgetNames(new TourGrid(tr("No decision has regret.")), name_ + "Decisions",
                                tr("The worst decisions"))),
      decisionsCard_(new Card(name_ + "DecisionsCard", tr("The worst decisions"), decisions_)),
      table_(new ResultTableView(name_ + "Table", tr("Results"))),
      tableCard_(new Card(name_ + "TableCard", tr("Table"), table_)) {
  setTextStyle(finding_, TextRole::Heading);
  setTextStyle(combination_, TextRole::Strong);
  for (QLabel* label : {finding_, method_, combination_}) {
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  }
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  status_->setMinimumHeight(metrics::kControlHeight);
  auto* progress = new JobProgress(name_ + "Job");
  progress->watchJob(session_.getJob());
  auto* statusRow = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  statusRow->addWidget(status_, 2);
  statusRow->addWidget(progress, 1);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kTiny);
  layout->addWidget(finding_);
  layout->addLayout(statusRow);
  layout->addWidget(method_);
  layout->addLayout(grid_, 1);
  layout->addStretch();
  method_->setVisible(kind_ == AnalysisKind::Ablation);
  createCards();

  connect(&session_, &AnalysisSession::changed, this, &AnalysisView::showResults);
  connect(&combinationSession_, &AnalysisSession::changed, this, &AnalysisView::showCombination);
  connect(decisions_, &TourGrid::sceneActivated, this, &AnalysisView::inspectDecision);
  connect(table_, &ResultTableView::cellActivated, this, &AnalysisView::activateRow);
  connect(table_, &ResultTableView::rowChecked, this, &AnalysisView::toggleComponent);
}

void AnalysisView::createCards() {
  const bool hasInterventions = kind_ == AnalysisKind::Ablation || kind_ == AnalysisKind::Sensitivity;
  for (int i = 0; i < kChartCount; ++i) {
    const QString name = QString("%1Chart%2").arg(name_).arg(i + 1);
    auto* chart = setWidgetNames(new Chart, name, tr("Plot"));
    charts_.push_back({new Card(name + "Card", {}, chart), chart});
    connect(chart, &Chart::pointActivated, this, [this, hasInterventions](int seriesIndex, int id) {
      // In a chart over checkpoints, a point belongs to a result; otherwise a series does.
      if (getResults()->front().checkpointStep) {
        emit inspectionRequested(id, {});
      } else if (hasInterventions) {
        inspectIntervention(seriesIndex, id);
      }
    });
  }
  for (int i = 0; kind_ == AnalysisKind::Heads && i < kHeadGridCount; ++i) {
    auto* view = setWidgetNames(new HeadGridView, QString("headGrid%1").arg(i + 1),
                                tr("Attention around the query city"));
    headGrids_.emplace_back(new Card(view->objectName() + "Card", {}, view), view);
    headGrids_.back().first->setHint(tr("Each map is centred on the query city · double-click to inspect"));
    connect(view, &HeadGridView::headActivated, this,
            [this, i](int head) { inspectHead(i == 0 ? getMainResultIndex() : 1, head); });
  }
  setTextStyle(decisions_, TextRole::Caption);
  decisionsCard_->setHint(tr("Orange was taken, green was best · double-click to inspect"));
  tableCard_->getContentLayout()->addWidget(combination_);
  combination_->hide();
  if (hasInterventions) tableCard_->setHint(tr("Double-click a row to inspect its most affected instance"));
  std::vector<Card*> cards{decisionsCard_, tableCard_};
  for (const ChartCard& chart : charts_) cards.push_back(chart.card);
  for (const auto& [card, view] : headGrids_) cards.push_back(card);
  for (Card* card : cards) {
    card->setParent(this);
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    card->hide();
  }
}

void AnalysisView::start(const std::function<std::vector<AnalysisSubject>()>& listSubjects,
                         const std::shared_ptr<const Dataset>& dataset, const AnalysisOptions& options) {
  listSubjects_ = listSubjects;
  options_ = options;
  checkedComponents_.clear();
  combinationSession_.clear();
  session_.start(kind_, listSubjects, dataset, options);
  showResults();
}

void AnalysisView::cancel() {
  session_.getJob().cancel();
  combinationSession_.getJob().cancel();
}

// Four charts form a square at the left. Every other card takes a column of its own.
void AnalysisView::layOutCards() {
  QList<Card*> cards;
  if (const AnalysisSession::Results& results = getResults()) {
    for (const ChartCard& chart : charts_) {
      if (!chart.key.empty()) cards << chart.card;
    }
    for (std::size_t i = 0;
         i < std::min(headGrids_.size(), results->front().checkpointStep ? 1 : results->size()); ++i)
      cards << headGrids_[i].first;
    if (kind_ == AnalysisKind::Errors) cards << decisionsCard_;
    if (cards.size() == 1 || (kind_ == AnalysisKind::Probe && results->size() == 1)) cards << tableCard_;
  }
  if (cards == shownCards_) return;
  for (Card* card : std::exchange(shownCards_, cards)) {
    card->setViewMaximised(false);
    grid_->removeWidget(card);
    card->hide();
  }
  const int squareCount = cards.size() >= kChartCount ? kChartCount : 0;
  for (int column = 0; column < grid_->columnCount(); ++column) grid_->setColumnStretch(column, 0);
  for (int i = 0; i < cards.size(); ++i) {
    const int column = i < squareCount ? i % 2 : i - squareCount / 2;
    grid_->addWidget(cards[i], i < squareCount ? i / 2 : 0, column, i < squareCount ? 1 : 2, 1);
    grid_->setColumnStretch(column, cards[i] == tableCard_ && kind_ == AnalysisKind::Heads ? 2 : 3);
    grid_->setRowStretch(i % 2, 1);
    cards[i]->show();
  }
}

void AnalysisView::showResults() {
  showFinding();
  if (const AnalysisSession::Results& results = getResults()) {
    std::vector<AnalysisChart> charts = makeAnalysisCharts(*results);
    for (std::size_t i = 0; i < charts_.size(); ++i) {
      charts_[i].key = i < charts.size() ? charts[i].key : "";
      if (i >= charts.size()) continue;
      charts_[i].card->setTitle(charts[i].data.title);
      charts_[i].card->setHint(charts[i].data.note);
      charts_[i].chart->setData(std::move(charts[i].data));
    }
    for (std::size_t i = 0; i < std::min(headGrids_.size(), results->size()); ++i) {
      const AnalysisResult& result = results->at(i == 0 ? getMainResultIndex() : i);
      headGrids_[i].first->setTitle(toQString(result.formatLabel()));
      headGrids_[i].second->setHeads(result.heads);
    }
    decisions_->setScenes(
        makeDecisionScenes(results->at(getMainResultIndex()).errors, session_.getDataset(), kDecisionCount));
    showTable();
  }
  layOutCards();
}

void AnalysisView::showFinding() {
  const AnalysisSession::Results& results = getResults();
  const bool isRunning = session_.getJob().isBusy();
  if (const QString& error = session_.getErrorMessage(); !results || !error.isEmpty()) {
    finding_->setText(!error.isEmpty() ? error
                      : isRunning      ? tr("Measuring…")
                                       : tr("The analysis was stopped."));
    status_->clear();
    return;
  }
  QStringList findings;
  for (const AnalysisResult& result : results->back().checkpointStep ? std::span(*results).last(1) : *results)
    findings << (results->size() > 1 ? toQString(result.formatLabel()) + ": " : QString()) +
                    toQString(formatFinding(result));
  finding_->setText(findings.join('\n'));
  const AnalysisResult& last = results->back();
  QStringList parts{
      (last.instanceCount == 1
           ? tr("1 instance, so no intervals")
           : tr("%1 instances, 95% intervals").arg(formatCount(static_cast<qint64>(last.instanceCount))))};
  if (!session_.isComplete()) parts.front().prepend(isRunning ? tr("So far: ") : tr("Stopped early: "));
  for (const std::string& skipped : last.skippedInstances) parts << toQString(skipped);
  // An ablation cannot be read without its definition, so that is never elided.
  if (kind_ == AnalysisKind::Ablation) {
    method_->setText(toQString(last.methodDescription));
  } else {
    parts << toQString(last.methodDescription);
  }
  status_->setText(parts.join(" · "));
}

void AnalysisView::showTable() {
  const std::vector<AnalysisResult>& results = *getResults();
  const bool isCheckable = kind_ == AnalysisKind::Ablation && !results.front().checkpointStep;
  std::map<int, bool> checkStates;
  for (int row = 1; isCheckable && row < std::ssize(results.front().interventions); ++row)
    checkStates[row] = std::ranges::count(checkedComponents_, results.front().interventions[row].name) > 0;
  table_->setCheckStates(std::move(checkStates));
  table_->setTable(
      std::make_shared<const ResultTable>(makeAnalysisTable(results, session_.getDataset()->name)));
  combination_->setVisible(isCheckable);
  showCombination();
}

void AnalysisView::toggleComponent(int row, bool isChecked) {
  const std::string& component = getResults()->front().interventions.at(row).name;
  std::erase(checkedComponents_, component);
  if (isChecked) checkedComponents_.push_back(component);
  AnalysisOptions options = options_;
  options.ablations = {checkedComponents_};
  combinationSession_.clear();
  if (!checkedComponents_.empty())
    combinationSession_.start(
        kind_, [listSubjects = listSubjects_] { return std::vector{listSubjects().front()}; },
        session_.getDataset(), options);
  showCombination();
}

void AnalysisView::showCombination() {
  const AnalysisSession::Results& results = combinationSession_.getResults();
  if (!results) {
    combination_->setText(checkedComponents_.empty() ? tr("Check components to disable them together.")
                                                     : tr("Measuring…"));
    return;
  }
  const InterventionResult& row = results->front().interventions.back();
  combination_->setText(tr("Without %1: gap %2%, a change of %3 points%4")
                            .arg(toQString(row.name).replace('+', ", "),
                                 toQString(Measurement::fromMean({}, row.gap).format(2)),
                                 toQString(Measurement::fromMean({}, row.gapDifference).format(2)),
                                 combinationSession_.isComplete() ? "." : "…"));
}

// The table has each result's rows in turn.
void AnalysisView::activateRow(int row) {
  const std::vector<AnalysisResult>& results = *getResults();
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto rowCount = static_cast<int>(results[i].heads.size() + results[i].interventions.size());
    if (row < rowCount) {
      kind_ == AnalysisKind::Heads ? inspectHead(i, row) : inspectIntervention(i, row);
      return;
    }
    row -= rowCount;
  }
  if (kind_ == AnalysisKind::Probe)
    emit inspectionRequested(getMainResultIndex(), {{state_key::kTab, "Embedding"}});
}

void AnalysisView::inspectHead(std::size_t resultIndex, int headIndex) {
  const HeadResult& head = getResults()->at(resultIndex).heads.at(headIndex);
  emit inspectionRequested(
      resultIndex,
      {{state_key::kTab, "Heads"}, {state_key::kHead, toQString(formatComponent(head.view, head.head))}});
}

void AnalysisView::inspectIntervention(std::size_t resultIndex, int index) {
  const InterventionResult& row = getResults()->at(resultIndex).interventions.at(index);
  PageState state{{state_key::kInstance, row.mostAffectedIndex}, {state_key::kStep, 0}};
  if (kind_ == AnalysisKind::Ablation && index > 0)
    state.insert({{state_key::kDisabled, QStringList{toQString(row.name)}},
                  {state_key::kTab, "Heads"},
                  {state_key::kHead, toQString(row.name)}});
  emit inspectionRequested(resultIndex, state);
}

void AnalysisView::inspectDecision(int index) {
  const Decision& decision = getResults()->at(getMainResultIndex()).errors.worstDecisions.at(index);
  emit inspectionRequested(getMainResultIndex(), {{state_key::kInstance, decision.instance->index},
                                                  {state_key::kStep, decision.step},
                                                  {state_key::kHead, "pointer"}});
}

std::vector<FigureView> AnalysisView::listFigureViews() const {
  std::vector<FigureView> views;
  const auto addView = [&](const Card* card, const std::string& key, const QString& label) {
    if (shownCards_.contains(card))
      views.push_back({"analysis", card, {}, {{{"--plot", key}}}, label, name_ + '-' + toQString(key)});
  };
  for (const ChartCard& chart : charts_) addView(chart.card, chart.key, chart.chart->getData().title);
  if (!headGrids_.empty()) addView(headGrids_.front().first, "heads", tr("Grid of heads"));
  if (!decisions_->getScenes().empty()) addView(decisionsCard_, "worst", tr("The worst decisions"));
  return views;
}

}  // namespace tourlab::ui
