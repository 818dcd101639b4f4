#include "ui/inspect/timeline_view.h"

#include <utility>

#include "core/analysis/trace_summary.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

QString describeCriticLane(const Config& config) {
  if (config.learning.baseline == BaselineKind::Critic)
    return TimelineView::tr(
        "The length that remains before each step. Dashed: the critic's estimate of the whole tour.");
  return config.learning.discount < 1
             ? TimelineView::tr(
                   "The length that remains before each step. Dashed: the critic's discounted estimate.")
             : TimelineView::tr("The length that remains before each step. Dashed: the critic's estimate.");
}

}  // namespace

TimelineView::TimelineView(QWidget* page)
    : scrubber_(setWidgetNames(new StepScrubber, "stepSlider", tr("Decoding step"))),
      player_(new StepPlayer(page, scrubber_)),
      worstStep_(makePageAction(page, "worstStep", tr("&Worst step"), Qt::Key_W)),
      regretLabel_(setWidgetNames(new ElidedLabel, "regretTitle", tr("Total regret"))) {
  Card* card = createCard("timeline", tr("Timeline"));
  card->getTitleLabel()->setObjectName("stepLabel");
  card->addHeaderWidget(regretLabel_);
  QToolButton* worstButton = makeActionButton(worstStep_);
  worstButton->setAutoRaise(true);
  card->addHeaderWidget(worstButton);
  for (QAction* action : player_->getButtonActions()) card->addHeaderWidget(makeIconButton(action));
  card->addHeaderWidget(player_->getSpeedBox());
  QToolButton* playButton = makePrimaryButton(player_->getPlayAction());
  playButton->setToolButtonStyle(Qt::ToolButtonIconOnly);
  playButton->setIconSize({metrics::kLargeIconSize, metrics::kLargeIconSize});
  playButton->setFixedSize(2 * metrics::kLargeIconSize, 2 * metrics::kLargeIconSize);
  auto* row = setLayoutSpacing(new QHBoxLayout, 0, spacing::kLarge);
  row->addWidget(playButton);
  row->addWidget(scrubber_, 1);
  card->getContentLayout()->addLayout(row);
  setFocusProxy(scrubber_);

  worstStep_->setEnabled(false);
  connect(worstStep_, &QAction::triggered, this, [this] {
    if (regret_) setStep(regret_->findWorstStep());
  });
  connect(scrubber_, &QAbstractSlider::valueChanged, this, &TimelineView::stepChanged);
  connect(scrubber_, &StepScrubber::stepHovered, this,
          [this](int step) { emit highlightChanged({kNoCity, step}); });
  updateLanes();
}

void TimelineView::setCityCount(int cityCount) {
  const QSignalBlocker blocker(this);
  const bool wasWholeTour = showsWholeTour();
  scrubber_->setRange(1, cityCount);
  if (wasWholeTour) showWholeTour();
}

void TimelineView::refresh() {
  const InspectorState& state = getState();
  const auto previous = std::exchange(traced_, state.hasSteps() ? state.traced : nullptr);
  if (previous != traced_) {
    // The previous estimates stay during a drag, so that the lane does not flicker.
    if (!previous || !traced_ || previous->instance->cityCount != traced_->instance->cityCount) {
      criticJob_.cancel();
      criticEstimates_.clear();
    }
    requestCriticLane();
  }
  if (std::exchange(regret_, state.regret) != state.regret || previous != traced_) updateLanes();
  regretLabel_->setText(regret_                      ? formatRegret(*regret_)
                        : state.regretNote.isEmpty() ? QString()
                                                     : tr("Regret: %1").arg(state.regretNote));
  getCard()->setTitle(
      showsWholeTour()
          ? tr("Whole tour")
          : tr("Step %1 of %2").arg(formatCount(getStep()), formatCount(scrubber_->maximum() - 1)));
  scrubber_->setMarkedStep(state.highlight.step);
}

void TimelineView::requestCriticLane() {
  if (!traced_ || traced_->trace.getModel().getCritic() == nullptr) return;
  criticJob_.startThrottled(
      tr("Running the critic"),
      [traced = traced_](const ExecutionContext&) { return traced->trace.computeCriticEstimates(); },
      [this](std::vector<double> estimates) {
        criticEstimates_ = std::move(estimates);
        updateLanes();
      });
}

void TimelineView::updateLanes() {
  std::vector<StepScrubber::Lane> lanes;
  if (!traced_ || traced_->instance->cityCount <= kMaxRegretCities) {
    lanes.push_back({StepPlot::Kind::Regret, tr("Regret"),
                     tr("The increase in the best achievable tour length that each step's choice caused. The "
                        "regrets sum to the tour's length minus the optimum."),
                     regret_ ? regret_->stepRegrets : std::vector<double>()});
  }
  lanes.push_back({StepPlot::Kind::Entropy, tr("Entropy"),
                   tr("The entropy of the output probabilities at each step, in nats."),
                   traced_ ? traced_->trace.getEntropies() : std::vector<double>()});
  if (traced_ && traced_->trace.getModel().getCritic() != nullptr) {
    lanes.push_back({StepPlot::Kind::Critic, tr("Critic"),
                     describeCriticLane(traced_->trace.getModel().getConfig()),
                     computeRemainingLengths(*traced_->instance, traced_->getTour()), criticEstimates_});
  }
  scrubber_->setLanes(std::move(lanes));
  worstStep_->setEnabled(regret_ && regret_->findWorstStep() > 0);
}

std::vector<FigureView> TimelineView::listFigureViews() {
  if (!traced_) return {};
  FigureView regret{.kind = "regret", .widget = getCard()};
  if (regret_) {
    regret.liveFigure =
        makeStepPlotFigure(StepPlot::Kind::Regret, *traced_->instance,
                           formatTraceLabel(*traced_) + ". " + formatRegret(*regret_), regret_->stepRegrets);
  }
  return {regret, {"entropy", getCard()}, {"critic", getCard()}};
}

}  // namespace tourlab::ui
