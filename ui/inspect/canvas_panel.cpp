#include "ui/inspect/canvas_panel.h"

#include <QBoxLayout>

#include <algorithm>
#include <cmath>

#include "ui/graphics/cell_geometry.h"
#include "ui/inspect/headline.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

// Beyond this, the sampled edges take minutes to decode and too long to draw.
constexpr int kMaxSampledCityCount = 10'000;

}  // namespace

CanvasPanel::CanvasPanel(QWidget* page, const Cities& cities, const EncoderView& encoder,
                         const QList<QAction*>& buttonActions)
    : cities_(cities),
      encoder_(encoder),
      mainCanvas_(setWidgetNames(new TourCanvas, "inspectCanvas", tr("The tour and its attention"))),
      comparisonCanvas_(
          setWidgetNames(new TourCanvas, "besideCanvas", tr("The second model's tour and attention"))),
      progress_(new JobProgress("inspectMapJob")),
      score_(setWidgetNames(makeTextLabel({}, TextRole::Title, TextTone::Accent), "inspectScore",
                            tr("Gap of the tour"))),
      explanation_(setWidgetNames(new ElidedLabel(TextRole::Body, TextTone::Normal), "inspectExplanation",
                                  tr("Explanation"))),
      provenance_(setWidgetNames(new ElidedLabel, "inspectProvenance", tr("Model, decoding and lengths"))),
      viewBox_(makeComboBox("canvasView", tr("The weights on the canvas (V)"))) {
  Card* card = createCard("inspectMap", {});
  setTextStyle(card->getTitleLabel(), TextRole::Title);
  card->addHeaderWidget(score_);
  auto* canvases = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  for (TourCanvas* canvas : getCanvases()) {
    setTextStyle(canvas, TextRole::Caption);
    canvases->addWidget(canvas);
    connect(canvas, &TourCanvas::cityHovered, this, [this](int city) { emit highlightChanged({city}); });
  }
  card->getContentLayout()->setSpacing(spacing::kTiny);
  card->getContentLayout()->addWidget(explanation_);
  card->getContentLayout()->addWidget(provenance_);
  card->getContentLayout()->addLayout(canvases, 1);
  progress_->setBackgroundRole(QPalette::Base);
  progress_->setAutoFillBackground(true);
  setLayoutSpacing(new QVBoxLayout(mainCanvas_), 0, 0)->addWidget(progress_, 0, Qt::AlignTop);
  comparisonCanvas_->hide();
  connect(mainCanvas_, &TourCanvas::viewportChanged, comparisonCanvas_, &TourCanvas::setViewport);
  connect(comparisonCanvas_, &TourCanvas::viewportChanged, mainCanvas_, &TourCanvas::setViewport);

  for (QAction* action : buttonActions) {
    QToolButton* button = makeActionButton(action);
    card->addFooterWidget(button);
    button->setVisible(action->isEnabled());
    connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
  }
  viewBox_->setFocusPolicy(Qt::TabFocus);
  viewBox_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  card->addFooterWidget(viewBox_);
  connect(viewBox_, &QComboBox::activated, this, &InspectorView::viewSelected);
  showNames_ = addOverlayAction(page, "showLabels", tr("City names"), tr("Names"), Qt::Key_N,
                                tr("Names the cities, where there is room"));
  showReference_ =
      addOverlayAction(page, "showReference", tr("&Optimal tour"), tr("Optimum"), Qt::Key_O,
                       tr("Draws the best tour that the solvers found, and marks the edges that differ"));
  showSamples_ = addOverlayAction(
      page, "showSamples", tr("Sampled tours"), tr("Samples"), Qt::Key_T,
      tr("Draws tours sampled from this step on, for up to %1 cities; an edge is as thick as it is frequent")
          .arg(formatCount(kMaxSampledCityCount)));
  showCompletion_ =
      addOverlayAction(page, "showCompletion", tr("&Best completion"), tr("Best"), Qt::Key_B,
                       tr("Draws the shortest tour that begins with the cities visited so far"));
  showNames_->setChecked(true);
  addViewActions(page);
  watchJob(samplingJob_);
  connect(&encoder_, &EncoderView::weightsChanged, this, &CanvasPanel::refresh);
}

QAction* CanvasPanel::addOverlayAction(QWidget* page, const QString& name, const QString& text,
                                       const QString& buttonText, Qt::Key key, const QString& description) {
  QAction* action = makePageAction(page, name, text, key);
  action->setCheckable(true);
  action->setIconText(buttonText);
  action->setToolTip(QString("%1 (%2)").arg(description, action->shortcut().toString()));
  connect(action, &QAction::toggled, this, &CanvasPanel::refresh);
  QToolButton* button = setWidgetNames(makeActionButton(action), name, action->iconText());
  button->setAutoRaise(true);
  getCard()->addFooterWidget(button);
  menuActions_ << action;
  return action;
}

QStringList CanvasPanel::listOverlays() const {
  QStringList names;
  for (const QAction* action : menuActions_) {
    if (action->isChecked()) names << action->objectName();
  }
  return names;
}

void CanvasPanel::setOverlays(const QStringList& names) {
  for (QAction* action : menuActions_) action->setChecked(names.contains(action->objectName()));
}

void CanvasPanel::addViewActions(QWidget* page) {
  const auto addViewAction = [&](const QString& name, const QString& text, const QKeySequence& key,
                                 auto handler) {
    menuActions_ << makePageAction(page, name, text, key);
    connect(menuActions_.back(), &QAction::triggered, this, handler);
  };
  const auto makeViewMover = [this](int offset) {
    return [this, offset] {
      const auto viewCount = static_cast<int>(getState().attention->views.size());
      if (viewCount > 0) emit viewSelected((getState().viewIndex + viewCount + offset) % viewCount);
    };
  };
  addViewAction("nextAttentionView", tr("Next head or glimpse"), Qt::Key_V, makeViewMover(1));
  addViewAction("previousAttentionView", tr("Previous head or glimpse"), Qt::SHIFT | Qt::Key_V,
                makeViewMover(-1));
  addViewAction("zoomToStep", tr("&Zoom to the current city"), Qt::Key_Z, [this] { zoomToStep(); });
  addViewAction("showAllCities", tr("Zoom to all cities"), Qt::SHIFT | Qt::Key_Z,
                [this] { resetViewports(); });
}

// The view contains a step encoder's two bounded rings, or else about a hundred cities.
void CanvasPanel::zoomToStep() {
  constexpr double kVisibleCityCount = 100;
  constexpr double kRingMargin = 1.15;
  const TourScene& scene = mainCanvas_->getScene();
  if (scene.tour.empty()) return;
  mainCanvas_->zoomToCity(scene.tour[std::max(0, scene.visitedCount - 1)],
                          scene.tokens
                              ? kRingMargin * CellGeometry(scene).getInnerRadius(kRingCount - 1)
                              : std::sqrt(kVisibleCityCount / static_cast<double>(scene.tour.size())));
}

void CanvasPanel::setNotes(const QString& mainNote, const QString& comparisonNote) {
  mainNote_ = mainNote;
  comparisonNote_ = comparisonNote;
}

void CanvasPanel::resetViewports() {
  for (TourCanvas* canvas : getCanvases()) canvas->setViewport({});
}

TourScene CanvasPanel::makeBaseScene(const QString& note) const {
  const InspectorState& state = getState();
  TourScene scene = state.cities.copyWithDetails(showNames_->isChecked());
  scene.highlightedCity = state.highlight.city;
  // Beside another canvas, an empty caption keeps its lines, so that the map does not move when a tour
  // arrives.
  scene.caption = "\n\n";
  scene.showsCaption = !comparisonCanvas_->isHidden();
  if (!note.isEmpty()) scene.note = note;
  if (showReference_->isChecked() && scene.instance == cities_.getInstance()) {
    const std::optional<Reference>& reference = cities_.getReference();
    scene.referenceTour = cities_.getReferenceTour();
    const bool isOptimal = !scene.referenceTour.empty() && reference && reference->isOptimum() &&
                           computeTourLength(*scene.instance, scene.referenceTour) == reference->length;
    scene.referenceName = isOptimal ? tr("optimal tour") : tr("lk's tour");
  }
  return scene;
}

QString CanvasPanel::formatCaption(const ModelTrace& traced, const std::string& decoding, double length,
                                   const QString& attention) const {
  const auto reference = traced.instance == cities_.getInstance() ? cities_.getReference() : std::nullopt;
  const QString name = toQString(traced.modelName);
  const QString unforced =
      traced.forcedCityCount > 1 ? tr("; unforced %1").arg(formatLength(traced.unforcedLength)) : QString();
  if (comparisonCanvas_->isHidden())
    return tr("%1, %2: %3%4\n%5")
        .arg(name, toQString(decoding), formatLengthAndGap(length, reference), unforced, attention);
  return tr("%1\n%2: %3\n%4")
      .arg(name, toQString(decoding), formatBriefLengthAndGap(length, reference), attention);
}

TourScene CanvasPanel::makeMainScene() const {
  const InspectorState& state = getState();
  TourScene scene = makeBaseScene(state.traced ? QString() : mainNote_);
  if (!state.traced) return scene;
  scene.tour = state.getShownTour();
  scene.visitedCount = state.step;
  if (state.isPredicting && state.step > 0) {
    scene.hidesChoice = true;
    scene.referenceTour.clear();
    return scene;
  }
  if (showCompletion_->isChecked() && state.step > 0 && state.regret &&
      !state.regret->bestCompletions.empty()) {
    scene.referenceTour = *state.regret->bestCompletions[state.step - 1];
    scene.referenceName = tr("best completion");
  }
  if (state.showsReconstruction()) {
    if (state.isReconstructing) scene.previousTour = state.reconstruction->previousTour;
  } else {
    scene.forcedStep = state.traced->getLastForcedStep();
    scene.sampledEdges = sampledEdges_;
  }
  QString attention = encoder_.applyWeightsToScene(scene);
  if (attention.isEmpty() && state.step > 0) {
    applyAttention(scene, *state.attention, state.viewIndex);
    attention = tr("%1 at step %2").arg(getViewTitle(state.getView()), formatCount(state.step));
  }
  scene.caption = formatCaption(*state.traced, state.describeDecoding(), state.getShownLength(), attention);
  return scene;
}

TourScene CanvasPanel::makeComparisonScene() {
  const InspectorState& state = getState();
  const std::shared_ptr<const ModelTrace>& traced = state.comparisonTrace;
  TourScene scene = makeBaseScene(traced ? QString() : comparisonNote_);
  if (!traced) return scene;
  scene.tour = traced->getTour();
  scene.visitedCount = state.step;
  scene.forcedStep = traced->getLastForcedStep();
  QString attention;
  if (state.step > 0) {
    if (const decltype(lastComparisonRequest_) request{traced, state.step};
        std::exchange(lastComparisonRequest_, request) != request)
      comparisonAttention_ = computeOrderedAttention(traced->trace, state.step);
    // Another model may have other heads or glimpses.
    const std::vector<AttentionView>& views = comparisonAttention_.views;
    const auto sameView = std::ranges::find(views, getViewKey(state.getView()), getViewKey);
    const int view = sameView == views.end() ? 0 : static_cast<int>(sameView - views.begin());
    applyAttention(scene, comparisonAttention_, view);
    attention = tr("%1 at step %2").arg(getViewTitle(views[view]), formatCount(state.step));
  }
  scene.caption = formatCaption(*traced, traced->describeDecoding(), traced->length, attention);
  return scene;
}

void CanvasPanel::refresh() {
  const InspectorState& state = getState();
  if (!state.cities.instance) return;
  updateSampledTours();
  updateHeadline();
  updateViewBox();
  comparisonCanvas_->setVisible((state.comparisonTrace || !comparisonNote_.isEmpty()) && !state.isPredicting);
  showCompletion_->setEnabled(state.cities.instance->cityCount <= kMaxCompletionCities);
  std::vector<TourScene> scenes;
  scenes.push_back(makeMainScene());
  if (!comparisonCanvas_->isHidden()) scenes.push_back(makeComparisonScene());
  shareWeightScale(scenes);
  for (std::size_t i = 0; i < scenes.size(); ++i) getCanvases()[i]->setScene(std::move(scenes[i]));
  if (std::exchange(shownStep_, state.step) != state.step && state.step > 0)
    mainCanvas_->keepCityInView(state.traced->getTour()[state.step - 1]);
}

void CanvasPanel::updateHeadline() {
  constexpr int kMaxLegibleCityCount = 500;
  const InspectorState& state = getState();
  const int cityCount = state.cities.instance->cityCount;
  const Headline headline = state.traced
                                ? Headline::fromState(state)
                                : Headline{cityCount == 0 ? tr("Draw your own cities") : tr("No tour yet")};
  getCard()->setTitle(headline.title);
  explanation_->setText(headline.explanation);
  score_->setText(headline.score);
  provenance_->setText(headline.provenance);
  QString hint = tr("Wheel zooms · drag the background to pan");
  if (state.traced && state.step == 0) hint = tr("R reconstructs the tour · click a city for its step");
  if (state.showsReconstruction())
    hint = state.isReconstructing ? tr("R stops, and keeps the best tour")
                                  : tr("R continues · Export saves this tour");
  if (state.step > 0) {
    hint = cityCount > kMaxLegibleCityCount ? tr("Z zooms to the current city · Shift+Z shows all")
                                            : tr("Click a city to force it · drag to move it");
  }
  if (state.isPredicting) hint = tr("Click the next city · Esc starts again · H shows the policy");
  getCard()->setHint(hint);
}

void CanvasPanel::updateViewBox() {
  const InspectorState& state = getState();
  const std::vector<AttentionView>& views = state.attention->views;
  viewBox_->setVisible(state.step > 0 && views.size() > 1 && !state.isPredicting);
  if (viewBox_->isHidden()) return;
  if (viewBox_->count() != std::ssize(views) ||
      viewBox_->itemText(viewBox_->count() - 1) != getViewTitle(views.back())) {
    viewBox_->clear();
    for (const AttentionView& view : views)
      viewBox_->addItem(viewBox_->count() == 0 ? tr("Probabilities") : getViewTitle(view));
  }
  viewBox_->setCurrentIndex(state.viewIndex);
}

void CanvasPanel::updateSampledTours() {
  showSamples_->setEnabled(getState().cities.instance->cityCount <= kMaxSampledCityCount);
  const decltype(lastSampleRequest_) request{
      showSamples_->isEnabled() && showSamples_->isChecked() ? getState().traced : nullptr,
      std::max(1, getState().step)};
  const auto previous = std::exchange(lastSampleRequest_, request);
  if (previous == request) return;
  if (!request.first || !previous.first ||
      previous.first->instance->cityCount != request.first->instance->cityCount) {
    samplingJob_.cancel();
    sampledEdges_.clear();
  }
  if (!request.first) return;
  samplingJob_.startThrottled(
      tr("Sampling tours"),
      [request](const ExecutionContext& context) {
        const int count = std::clamp(32'000 / request.first->instance->cityCount, 8, 128);
        return computeEdgeFrequencies(
            request.first->trace.sampleTours(request.second, count, context.stopToken));
      },
      [this](std::vector<EdgeFrequency> edges) {
        sampledEdges_ = std::move(edges);
        refresh();
      });
}

std::vector<FigureView> CanvasPanel::listFigureViews() {
  const InspectorState& state = getState();
  std::vector<TourScene> scenes{mainCanvas_->getScene()};
  if (state.comparisonTrace) scenes.push_back(comparisonCanvas_->getScene());
  FigureView canvas{"step", getCard(), makeSceneFigure({}, {}, scenes, 0, mainCanvas_->getViewport())};
  canvas.fileStem = state.step == 0 ? "tour" : QString("step-%1").arg(state.step);
  if (state.step == 0) canvas.label = tr("Tour");
  FigureOptions options;
  if (state.hasSteps()) options.values["--view"] = getViewKey(state.getView());
  return {canvas,
          {"steps", getCard(), {}, options},
          {"building", getCard(), {}, options},
          {"progress", getCard()}};
}

}  // namespace tourlab::ui
