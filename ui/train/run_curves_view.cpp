#include "ui/train/run_curves_view.h"

#include <algorithm>
#include <cmath>

#include "core/solvers/solver.h"
#include "ui/figures/curve_series.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/run_colour.h"

namespace tourlab::ui {
namespace {

using Series = LivePlot::Series;

std::map<double, QString> makeEditMarkers(const Plan& plan, double stepOffset, bool hasLabels) {
  std::map<double, QString> markers;
  for (const auto& [afterStep, key, oldValue, newValue] : describeEdits(plan)) {
    QString& text = markers[static_cast<double>(afterStep) + stepOffset];
    if (hasLabels)
      text += (text.isEmpty() ? "" : ", ") +
              QString("%1 %2 → %3").arg(toQString(key), toQString(oldValue), toQString(newValue));
  }
  return markers;
}

// The axis shows the whole budget, once the run has used enough of it to remain legible.
double computeLastStep(const RunRecord& record, bool isTraining) {
  constexpr double kMaxBudgetRatio = 4;
  const auto step = static_cast<double>(record.rows.size());
  const auto budget = static_cast<double>(record.directory.getConfig().stopping.steps);
  return isTraining && budget > step
             ? std::min(budget, kMaxBudgetRatio * std::exp2(std::floor(std::log2(step))))
             : step;
}

std::vector<Series> makeReferenceSeries(const RunRecord& record, bool isReward, double stepOffset) {
  const Config config = record.getConfig();
  const ReferenceLengths* lengths = record.findReferenceLengths(config.problem.cityCount);
  if (lengths == nullptr) return {};
  const std::int64_t stageStart =
      record.directory.getPlan().findStageStart(std::max<std::int64_t>(1, std::ssize(record.rows)));
  const double firstStep = stageStart > 1 ? static_cast<double>(stageStart - 1) + stepOffset : 0;
  const auto makeLine = [&](const QString& name, const QColor& colour, double length) {
    return Series{name,
                  colour,
                  Series::Style::Reference,
                  {{firstStep, isReward ? -length : computeGapPercent(length, lengths->referenceLength)}}};
  };
  const Colours colours = Colours::getLight();
  std::vector<Series> lines{makeLine(RunCurvesView::tr("nearest neighbour"),
                                     colours.getSolverColour(Solver::Nearest), lengths->nearestLength)};
  if (!isReward) return lines;
  const Solver solver = config.evaluation.reference == ReferenceSolver::Exact ? Solver::Exact : Solver::Lk;
  lines.push_back(makeLine(toQString(describeReferences(lengths->references)).remove("the "),
                           colours.getSolverColour(solver), lengths->referenceLength));
  lines.push_back(makeLine(RunCurvesView::tr("random tours"), colours.disabled, lengths->randomLength));
  return lines;
}

}  // namespace

RunCurvesView::RunCurvesView(RunLibrary& library, QWidget* sideView)
    : library_(library),
      metricControl_(
          new SegmentedControl("mainMetric", tr("Metric of the main plot"), {tr("Gap"), tr("Reward")})),
      showReward_(makeAction(this, "showReward", tr("Plot the re&ward"), Qt::CTRL | Qt::Key_R)),
      continueParent_(
          makeAction(this, "continueParent", tr("Continue the parent's curve"), {}, makeIcon(Glyph::Fork))),
      continueParentButton_(makeIconButton(continueParent_)),
      mainPlot_(new LivePlot("mainPlot", tr("Learning curve"))),
      mainCard_(new Card("mainCurve", {}, mainPlot_)) {
  showReward_->setCheckable(true);
  continueParent_->setCheckable(true);
  continueParent_->setChecked(true);
  mainCard_->addHeaderWidget(continueParentButton_);
  mainCard_->addHeaderWidget(metricControl_);
  mainCard_->setHint(tr("Scroll to zoom · drag to pan · double-click to fit"));
  mainCard_->watchJob(library_.getReferenceJob());

  auto* topRow = setLayoutSpacing(new QHBoxLayout, 0, spacing::kMedium);
  topRow->addWidget(mainCard_, 2);
  topRow->addWidget(sideView, 1);
  auto* bottomRow = setLayoutSpacing(new QHBoxLayout, 0, spacing::kMedium);
  const auto addSmallPlot = [&](const QString& name, const QString& title, CurveMetric metric,
                                auto StepResult::* member, bool isLogarithmic) {
    auto* plot = new LivePlot(name + "Plot", title);
    auto* card = new Card(name + "Card", title, plot);
    card->setCompact();
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    bottomRow->addWidget(card, 1);
    const auto getValue = [member, sign = isReward(metric) ? -1 : 1](const StepResult& result) {
      return sign * std::optional<double>(result.*member).value_or(NAN);
    };
    smallPlots_.push_back({metric, getValue, isLogarithmic, card, plot});
  };
  addSmallPlot("reward", tr("Reward"), CurveMetric::TrainReward, &StepResult::trainLength, false);
  addSmallPlot("actorLoss", tr("Actor loss"), CurveMetric::ActorLoss, &StepResult::actorLoss, false);
  addSmallPlot("criticLoss", tr("Critic loss"), CurveMetric::CriticLoss, &StepResult::criticLoss, true);
  addSmallPlot("entropy", tr("Entropy"), CurveMetric::Entropy, &StepResult::entropy, false);
  addSmallPlot("gradientNorm", tr("Gradient"), CurveMetric::GradientNorm, &StepResult::gradientNorm, true);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kMedium);
  layout->addLayout(topRow, 5);
  layout->addLayout(bottomRow, 2);

  connect(metricControl_, &QTabBar::currentChanged, this, [this] {
    showReward_->setChecked(showsReward());
    otherCurves_.clear();
    updatePlots();
  });
  connect(showReward_, &QAction::triggered, this, &RunCurvesView::setShowsReward);
  connect(continueParent_, &QAction::triggered, this, &RunCurvesView::updatePlots);
}

void RunCurvesView::clearRun() {
  validationRowIndices_.clear();
  otherCurves_.clear();
  lastRequest_ = {};
  readJob_.cancel();
  mainPlot_->resetZoom();
  for (SmallPlot& small : smallPlots_) {
    small.steps = std::make_shared<StepCurve>();
    small.plot->resetZoom();
  }
}

void RunCurvesView::appendNewRows(const RunRecord& record) {
  const SmallPlot& reward = smallPlots_.front();
  // A resumed or overwritten run replaces rows that are already plotted.
  if (const std::size_t count = reward.steps->getStepCount();
      count > record.rows.size() ||
      (count > 0 &&
       std::islessgreater(reward.steps->getValue(count), -record.rows[count - 1].result.trainLength)))
    clearRun();
  for (std::size_t i = reward.steps->getStepCount(); i < record.rows.size(); ++i) {
    for (SmallPlot& small : smallPlots_) small.steps->appendValue(small.getValue(record.rows[i].result));
    if (record.rows[i].validationLength) validationRowIndices_.push_back(i);
  }
}

std::optional<std::int64_t> RunCurvesView::findBestStep() const {
  const RunRecord& record = *library_.getSelectedRecord();
  if (record.result && record.result->bestStep) return record.result->bestStep;
  if (record.rows.empty()) return std::nullopt;
  const std::int64_t stageStart = record.directory.getPlan().findStageStart(record.rows.back().step);
  const MetricsRow* best = nullptr;
  for (const std::size_t i : validationRowIndices_) {
    const MetricsRow& row = record.rows[i];
    if (row.step >= stageStart && (best == nullptr || row.validationLength < best->validationLength))
      best = &row;
  }
  return best != nullptr ? std::optional(best->step) : std::nullopt;
}

const RunCatalogue::Relations* RunCurvesView::findForkRelations() const {
  const RunSummary* run = library_.findRun(library_.getSelectedRecord()->directory.getPath());
  const auto* relations = run != nullptr ? &library_.getCatalogue().getRelations(*run) : nullptr;
  return relations != nullptr && relations->parentStep ? relations : nullptr;
}

bool RunCurvesView::plotsReward() const {
  return showsReward() || !library_.getSelectedRecord()->directory.getConfig().evaluation.usesValidation();
}

void RunCurvesView::requestOtherCurves() {
  const RunDirectory& selected = library_.getSelectedRecord()->directory;
  std::vector<const RunSummary*> candidates = library_.getComparedRuns();
  const auto* fork = continueParent_->isChecked() ? findForkRelations() : nullptr;
  if (fork != nullptr) {
    std::erase(candidates, &library_.getRuns()[*fork->parentIndex]);
    candidates.push_back(&library_.getRuns()[*fork->parentIndex]);
  }
  std::vector<RunSummary> runs;
  std::vector<std::uint64_t> revisions;
  // The runs that were checked last have priority. Rewards are comparable only on the same problem.
  for (auto run = candidates.rbegin(); run != candidates.rend() && runs.size() + 1 < kRunColourCount; ++run) {
    if ((*run)->path == selected.getPath() ||
        (plotsReward() && (*run)->directory->getConfig().problem != selected.getConfig().problem))
      continue;
    revisions.push_back(runs.emplace_back(**run).revision ^ std::filesystem::hash_value((*run)->path));
  }
  const decltype(lastRequest_) request{revisions, plotsReward()};
  if (std::exchange(lastRequest_, request) == request) return;
  const CurveMetric metric = plotsReward() ? CurveMetric::ValidationReward : CurveMetric::ValidationGap;
  const auto read = [previousCache = otherMetrics_, runs, metric](const ExecutionContext& context) {
    constexpr std::size_t kMaxPointCount = 2048;
    std::pair<RunMetricsCache, std::vector<OtherCurve>> result{previousCache, {}};
    result.first.update(runs, context);
    for (const RunMetrics& run : result.first.getRuns()) {
      const CurveSource source = selectCurve(run.rows, run.directory.getPlan(), metric, XAxis::Step);
      result.second.push_back({run.directory.getPath(), toQString(run.directory.getLabel()),
                               collectCurve(source, kMaxPointCount, context.stopToken).mean.getPoints()});
    }
    return result;
  };
  readJob_.start(tr("Reading the runs"), read, [this](auto result) {
    std::tie(otherMetrics_, otherCurves_) = std::move(result);
    updatePlots();
  });
}

Series RunCurvesView::makeValidationSeries(const RunRecord& record, const QColor& colour,
                                           double stepOffset) const {
  const bool isReward = plotsReward();
  Series series{isReward ? tr("validation (greedy)") : toQString(record.directory.getLabel()), colour};
  const std::vector<std::int64_t> stageStarts = record.directory.getPlan().listStageStarts();
  auto stageEnd = stageStarts.begin();
  for (const std::size_t i : validationRowIndices_) {
    const MetricsRow& row = record.rows[i];
    const std::optional<double> value = isReward ? -row.validationLength.value_or(NAN) : row.validationGap;
    if (!value) continue;
    const double step = static_cast<double>(row.step) + stepOffset;
    // Each number of cities has its own validation set, so the line is interrupted between them.
    const auto nextStage = std::ranges::upper_bound(stageStarts, row.step);
    if (std::exchange(stageEnd, nextStage) != nextStage && !series.points.empty())
      series.points.push_back({step, NAN});
    series.points.push_back({step, *value});
  }
  return series;
}

void RunCurvesView::updateMainPlot(const RunRecord& record, const QColor& colour, double lastStep) {
  const auto* fork = findForkRelations();
  continueParent_->setEnabled(fork != nullptr);
  continueParentButton_->setVisible(fork != nullptr);
  const bool continuesParent = fork != nullptr && continueParent_->isChecked();
  const double stepOffset = continuesParent ? static_cast<double>(*fork->parentStep) : 0;
  const bool isReward = plotsReward();
  LivePlot::Content content{
      .markers = makeEditMarkers(record.directory.getPlan(), stepOffset, /*hasLabels=*/true),
      .lastStep = lastStep + stepOffset,
      .stepOffset = stepOffset,
      .isLogarithmic = !isReward,
      .unit = isReward ? "" : "%",
      .note = record.rows.empty() ? tr("The curve appears after the first step.")
                                  : tr("The gap appears once the validation set is solved.")};
  if (continuesParent) content.markers.emplace(stepOffset, tr("fork"));
  if (!validationRowIndices_.empty())
    content.series.push_back(makeValidationSeries(record, colour, stepOffset));
  if (isReward)
    content.series.push_back(
        {tr("training (sampled)"), colour, Series::Style::Secondary, {}, smallPlots_.front().steps});
  for (const OtherCurve& other : otherCurves_) {
    if (!other.points.empty())
      content.series.push_back(
          {other.name, getRunColour(library_, other.run), Series::Style::Secondary, other.points});
  }
  for (Series& line : makeReferenceSeries(record, isReward, stepOffset))
    content.series.push_back(std::move(line));
  mainCard_->setTitle(isReward ? tr("Reward by step") : tr("Gap by step"));
  metricControl_->setVisible(record.directory.getConfig().evaluation.usesValidation());
  mainPlot_->setContent(std::move(content));
}

void RunCurvesView::updatePlots() {
  const RunRecord* record = library_.getSelectedRecord().get();
  if (record == nullptr) {
    mainPlot_->setContent({});
    for (const SmallPlot& small : smallPlots_) small.plot->setContent({});
    return;
  }
  appendNewRows(*record);
  requestOtherCurves();
  const std::filesystem::path& path = record->directory.getPath();
  const QColor colour = getRunColour(library_, path);
  const double lastStep = computeLastStep(*record, library_.isTraining(path));
  updateMainPlot(*record, colour, lastStep);
  for (const SmallPlot& small : smallPlots_) {
    if (small.metric == CurveMetric::CriticLoss)
      small.card->setVisible(record->directory.getConfig().learning.usesCritic());
    const QString name = toQString(getEnumName(kCurveMetricNames, small.metric));
    const double mean = record->rows.empty() ? NAN : small.steps->computeRecentMean();
    small.plot->setContent({.series = {{name, colour, Series::Style::Secondary, {}, small.steps}},
                            .markers = makeEditMarkers(record->directory.getPlan(), 0, /*hasLabels=*/false),
                            .lastStep = static_cast<double>(record->rows.size()),
                            .isLogarithmic = small.isLogarithmic,
                            .valueText = std::isnan(mean) ? QString("–") : locale().toString(mean, 'g', 3)});
  }
}

std::vector<FigureView> RunCurvesView::listFigureViews() const {
  const auto makeCurveView = [](CurveMetric metric, const QWidget* card, bool isLogarithmic) {
    const std::string key(getEnumName(kCurveMetricKeys, metric));
    const QString name = toQString(getEnumName(kCurveMetricNames, metric)).section(" (", 0, 0);
    FigureView view{.kind = "curves",
                    .widget = card,
                    .options = {{{"--measure", key}}},
                    .label = name.left(1).toUpper() + name.mid(1),
                    .fileStem = toQString(key)};
    if (isLogarithmic) view.options.values["--log"] = "";
    return view;
  };
  std::vector<FigureView> views;
  if (!plotsReward()) views.push_back(makeCurveView(CurveMetric::ValidationGap, mainCard_, true));
  views.push_back({.kind = "reward", .widget = plotsReward() ? mainCard_ : smallPlots_.front().card});
  for (const SmallPlot& small : std::span(smallPlots_).subspan(plotsReward() ? 0 : 1)) {
    if (!small.card->isHidden())
      views.push_back(makeCurveView(small.metric, small.card, small.isLogarithmic));
  }
  return views;
}

}  // namespace tourlab::ui
