#include "ui/inspect/inspect_page.h"

#include <QApplication>
#include <QBoxLayout>
#include <QShortcutEvent>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/neural/ablation.h"
#include "ui/inspect/attention_panel.h"
#include "ui/inspect/canvas_panel.h"
#include "ui/inspect/ranking_view.h"
#include "ui/inspect/reconstruction_view.h"
#include "ui/inspect/timeline_view.h"
#include "ui/inspect/what_if.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/model_picker.h"

namespace tourlab::ui {

InspectPage::InspectPage(RunLibrary& library, Cities& cities, const SharedActions& shared)
    : cities_(cities),
      whatIf_(new WhatIfController(this, cities, state_)),
      compare_(makePageAction(this, "compareModels", tr("&Compare with"), Qt::Key_C, makeIcon(Glyph::Add))),
      decodeAgain_(makeAction(this, "decodeAgain", tr("Decode again"))),
      reconstruct_(makePageAction(this, "reconstruct", tr("Reconstruct"), Qt::Key_R)),
      discardReconstruction_(makePageAction(this, "discardReconstruction", tr("Discard the reconstruction"),
                                            Qt::SHIFT | Qt::Key_R)),
      forceSameTour_(makeAction(this, "forceSameTour", tr("Force same tour"))),
      enableComponents_(makeAction(this, "enableComponents", tr("Enable all components"))),
      predict_(makePageAction(this, "predict", tr("&Hide the rest of the tour"), Qt::Key_H)),
      mainPicker_(new ModelPicker(library, "inspect", tr("Model"))),
      comparisonPicker_(new ModelPicker(library, "beside", tr("Compare with"), tr("none"))),
      attentionPanel_(new AttentionPanel),
      ranking_(new RankingView),
      reconstructionView_(new ReconstructionView(discardReconstruction_)),
      timeline_(new TimelineView(this)),
      canvasPanel_(new CanvasPanel(this, cities, attentionPanel_->getEncoderView(),
                                   {decodeAgain_, whatIf_->getClearForcedAction(), enableComponents_})),
      regret_(cities) {
  compare_->setCheckable(true);
  compare_->setIconVisibleInMenu(false);
  forceSameTour_->setCheckable(true);
  discardReconstruction_->setIconText(tr("Discard"));
  decodeAgain_->setEnabled(false);
  enableComponents_->setEnabled(false);
  enableComponents_->setIconText(tr("Enable all"));
  predict_->setCheckable(true);
  predict_->setIconText(tr("Predict"));
  predict_->setToolTip(
      tr("Hides the policy's choices, so that you can predict them or build a tour of your own (H)"));
  createLayout(shared);
  // The attention panel comes after its views, which must have the state before it shows one.
  for (InspectorView* view : attentionPanel_->getViews()) connectView(view);
  for (InspectorView* view : std::initializer_list<InspectorView*>{
           attentionPanel_, ranking_, reconstructionView_, timeline_, canvasPanel_})
    connectView(view);

  for (TourCanvas* canvas : canvasPanel_->getCanvases()) whatIf_->connectCanvas(canvas);
  connect(whatIf_, &WhatIfController::forcedChanged, this, [this] {
    advancesAfterTrace_ = state_.isPredicting;
    requestMainTrace();
  });
  connect(predict_, &QAction::toggled, this, [this](bool isPredicting) {
    state_.isPredicting = isPredicting;
    isPredicting && timeline_->showsWholeTour() ? timeline_->setStep(1) : updateViews();
    setFocus();
  });
  connect(enableComponents_, &QAction::triggered, this, [this] {
    state_.disabledComponents.clear();
    requestMainTrace();
  });
  connect(whatIf_, &WhatIfController::menuOpening, this, &Page::menuOpening);
  connect(whatIf_, &WhatIfController::stepSelected, timeline_, &TimelineView::setStep);
  connect(whatIf_, &WhatIfController::citySelected, this, &InspectPage::selectCity);
  connect(whatIf_, &WhatIfController::dragFinished, this, &InspectPage::onCitiesChanged);
  connect(ranking_, &RankingView::cityForced, whatIf_, &WhatIfController::forceCity);
  connect(timeline_, &TimelineView::stepChanged, this, &InspectPage::onStepChanged);
  connect(attentionPanel_->getTourOrderAction(), &QAction::toggled, this, [this](bool inTourOrder) {
    state_.inTourOrder = inTourOrder;
    updateViews();
  });
  connectModels(library);
  menuActions_ = createMenuActions();
  onReconstructionChanged();
  mainPicker_->selectSource(kDefaultModelName);
}

void InspectPage::connectView(InspectorView* view) {
  views_.push_back(view);
  connect(view, &InspectorView::highlightChanged, this, &InspectPage::setHighlight);
  connect(view, &InspectorView::stepSelected, timeline_, &TimelineView::setStep);
  connect(view, &InspectorView::citySelected, this, &InspectPage::selectCity);
  connect(view, &InspectorView::viewSelected, this, &InspectPage::selectView);
  connect(view, &InspectorView::componentToggled, this, &InspectPage::toggleComponent);
}

void InspectPage::connectModels(RunLibrary& library) {
  connect(&cities_, &Cities::instanceChanged, this, &InspectPage::onCitiesChanged);
  connect(&cities_, &Cities::referenceChanged, this, &InspectPage::updateViews);
  connect(&library, &RunLibrary::checkpointOpened, mainPicker_, &ModelPicker::selectSource);
  connect(&library, &RunLibrary::selectionChanged, this, [this, &library] {
    mainPicker_->selectSource(library.getSelectedRecord() ? library.getSelectedRecord()->directory.getPath()
                                                          : kDefaultModelName);
  });
  connect(mainPicker_, &ModelPicker::modelChanged, this, &InspectPage::requestMainTrace);
  connect(mainPicker_, &ModelPicker::sourceChanged, this, [this] { state_.disabledComponents.clear(); });
  connect(decodeAgain_, &QAction::triggered, this, &InspectPage::requestMainTrace);
  connect(&mainInspection_, &Inspection::changed, this,
          [this] { forceSameTour_->isChecked() ? requestComparisonTrace() : onTracesChanged(); });
  connect(&regret_, &RegretAnalysis::changed, this, &InspectPage::updateViews);

  connect(compare_, &QAction::triggered, this, [this](bool isComparing) {
    if (!isComparing) {
      comparisonPicker_->selectSource({});
      return;
    }
    layout()->activate();
    comparisonPicker_->showSourceList();
  });
  connect(comparisonPicker_, &ModelPicker::modelChanged, this, [this] {
    if (comparisonPicker_->hasSelection()) compare_->setChecked(true);
    requestComparisonTrace();
  });
  connect(forceSameTour_, &QAction::toggled, this, &InspectPage::requestComparisonTrace);
  connect(&comparisonInspection_, &Inspection::changed, this, &InspectPage::onTracesChanged);
  for (Inspection* inspection : {&mainInspection_, &comparisonInspection_})
    canvasPanel_->watchJob(inspection->getJob());

  connect(reconstruct_, &QAction::triggered, this, &InspectPage::toggleReconstruction);
  connect(discardReconstruction_, &QAction::triggered, &reconstruction_, &Reconstruction::clear);
  connect(&reconstruction_, &Reconstruction::changed, this, &InspectPage::onReconstructionChanged);
  connect(&reconstruction_.getJob(), &Job::failed, this, &Page::failed);
}

QAction* InspectPage::getDrawAction() const { return whatIf_->getDrawAction(); }
QAction* InspectPage::getAddCitiesAction() const { return whatIf_->getAddCitiesAction(); }

std::vector<Job*> InspectPage::getJobs() {
  return {&mainInspection_.getJob(),
          &comparisonInspection_.getJob(),
          &reconstruction_.getJob(),
          &attentionPanel_->getEncoderView().getJob(),
          &attentionPanel_->getStepMapView().getJob(),
          &regret_.getEstimateJob(),
          &regret_.getProofJob()};
}

void InspectPage::showEvent(QShowEvent* /*event*/) {
  qApp->installEventFilter(this);
  onCitiesChanged();
  timeline_->setFocus();
}

void InspectPage::hideEvent(QHideEvent* /*event*/) {
  qApp->removeEventFilter(this);
  isPlaybackRequested_ = false;
  if (!views_.empty()) timeline_->setPlaying(false);
}

bool InspectPage::eventFilter(QObject* /*watched*/, QEvent* event) {
  // An open menu or list takes the arrows, the letters and Escape before the page's shortcuts do.
  if (event->type() == QEvent::ShortcutOverride && QApplication::activePopupWidget() != nullptr)
    event->accept();
  // Escape also restores a maximised view. It clears the forced choices first.
  if (event->type() != QEvent::Shortcut) return false;
  const auto* shortcut = static_cast<QShortcutEvent*>(event);
  QAction* clearForced = whatIf_->getClearForcedAction();
  if (!shortcut->isAmbiguous() || shortcut->key() != clearForced->shortcut()) return false;
  clearForced->trigger();
  return true;
}

void InspectPage::onCitiesChanged() {
  if (!isVisible()) return;
  const bool isEdit = std::exchange(projection_, cities_.getProjection()) == cities_.getProjection();
  const TourScene previous = std::exchange(state_.cities, TourScene(cities_.getInstance(), *projection_));
  QPointF& halfExtent = state_.cities.halfExtent;
  if (isEdit) {
    // The extent is fixed during a drag, and never shrinks after an edit.
    if (whatIf_->isDragging()) halfExtent = {};
    halfExtent = {std::max(halfExtent.x(), previous.halfExtent.x()),
                  std::max(halfExtent.y(), previous.halfExtent.y())};
  } else {
    canvasPanel_->resetViewports();
  }
  if (!isEdit || previous.instance->cityCount != cities_.getInstance()->cityCount) {
    // A forced city keeps its index only if cities were added at the end.
    const std::span<const Point> points = state_.cities.points;
    if (!isEdit || std::ranges::mismatch(previous.points, points).in1 != previous.points.end())
      whatIf_->resetForcedPrefix();
    hovered_ = {};
    selected_ = kNoCity;
    mainInspection_.clear(isEdit ? QString() : tr("Decoding…"));
    comparisonInspection_.clear(tr("Decoding…"));
  }
  if (!isEdit) {
    timeline_->setCityCount(std::max(2, cities_.getInstance()->cityCount));
    const QSignalBlocker blocker(timeline_);
    timeline_->setStep(cities_.getInstance()->cityCount == 0 ? 2 : 1);
  }
  previous.instance == cities_.getInstance() ? onTracesChanged() : requestMainTrace();
}

void InspectPage::requestMainTrace() {
  if (!state_.cities.instance) return;
  if (state_.cities.instance->cityCount == 0) {
    mainInspection_.clear(tr("Click to add cities. Drag one to move it, or press Delete over it."));
  } else if (const auto& model = mainPicker_->getModel()) {
    state_.components = listComponents(model->model.getConfig().model);
    std::erase_if(state_.disabledComponents,
                  [&](const std::string& name) { return std::ranges::count(state_.components, name) == 0; });
    mainInspection_.requestTrace(*model, state_.cities.instance, whatIf_->getForcedPrefix(),
                                 state_.disabledComponents);
  } else {
    mainInspection_.clear(mainPicker_->getErrorMessage());
  }
  enableComponents_->setEnabled(!state_.disabledComponents.empty());
  requestComparisonTrace();
}

void InspectPage::toggleComponent(const std::string& component, bool isDisabled) {
  std::erase(state_.disabledComponents, component);
  if (isDisabled) state_.disabledComponents.push_back(component);
  requestMainTrace();
}

void InspectPage::advanceStep(int offset) { timeline_->setStep(timeline_->getStep() + offset); }

void InspectPage::requestComparisonTrace() {
  const auto& instance = state_.cities.instance;
  if (!instance) return;
  forceSameTour_->setEnabled(comparisonPicker_->hasSelection());
  const auto& model = comparisonPicker_->getModel();
  if (!model || instance->cityCount == 0) {
    comparisonInspection_.clear(comparisonPicker_->getErrorMessage());
  } else if (!forceSameTour_->isChecked()) {
    comparisonInspection_.requestTrace(*model, instance, whatIf_->getForcedPrefix());
  } else if (const auto& mainTrace = mainInspection_.getResult()) {
    comparisonInspection_.requestTrace(*model, mainTrace->instance, mainTrace->getTour());
  }
  onTracesChanged();
}

void InspectPage::onTracesChanged() {
  const auto previous = std::exchange(state_.traced, mainInspection_.getResult());
  state_.comparisonTrace = state_.traced ? comparisonInspection_.getResult() : nullptr;
  canvasPanel_->setNotes(mainInspection_.getNote(), comparisonPicker_->hasSelection()
                                                        ? comparisonInspection_.getNote() + ' '
                                                        : QString());
  decodeAgain_->setEnabled(mainInspection_.isCancelled() || comparisonInspection_.isCancelled());
  if (previous == state_.traced) {
    updateViews();
    return;
  }
  if (state_.traced) timeline_->setCityCount(state_.traced->instance->cityCount);
  regret_.setTrace(state_.traced);
  state_.reconstruction.reset();
  if (state_.traced && !mainInspection_.getJob().isBusy() && std::exchange(advancesAfterTrace_, false)) {
    // The last city needs no choice.
    const QSignalBlocker blocker(timeline_);
    const int step = state_.traced->forcedCityCount;
    step + 1 < state_.traced->instance->cityCount ? timeline_->setStep(step) : timeline_->showWholeTour();
  }
  onStepChanged();
  reconstruction_.clear();
  emit resultsChanged();
}

void InspectPage::onStepChanged() {
  const bool hasSteps = state_.traced && state_.traced->instance->cityCount > 1;
  state_.step = hasSteps && !timeline_->showsWholeTour() ? timeline_->getStep() : 0;
  state_.attention = std::make_shared<StepAttention>(
      hasSteps ? computeOrderedAttention(state_.traced->trace, std::max(1, state_.step)) : StepAttention());
  if (hasSteps && state_.viewIndex >= std::ssize(state_.attention->views)) state_.viewIndex = 0;
  updateViews();
  showRequestedHead();
  if (hasSteps && !mainInspection_.getJob().isBusy() && std::exchange(isPlaybackRequested_, false))
    timeline_->setPlaying(true);
}

void InspectPage::toggleReconstruction() {
  if (reconstruction_.isRunning()) {
    reconstruction_.stop();
  } else if (state_.traced) {
    reconstruction_.start(state_.traced);
    timeline_->showWholeTour();
  }
}

void InspectPage::onReconstructionChanged() {
  state_.reconstruction = reconstruction_.getResult();
  state_.isReconstructing = reconstruction_.isRunning();
  reconstruct_->setText(state_.isReconstructing ? tr("Stop the &reconstruction") : tr("&Reconstruct"));
  reconstruct_->setIconText(state_.isReconstructing ? tr("Stop")
                            : state_.reconstruction ? tr("Continue")
                                                    : tr("Reconstruct"));
  reconstruct_->setToolTip(state_.isReconstructing
                               ? tr("Stops, and keeps the best tour (R)")
                               : tr("Improves the tour by decoding its segments again (R)"));
  discardReconstruction_->setEnabled(state_.reconstruction != nullptr);
  updateViews();
}

void InspectPage::setHighlight(Highlight mark) {
  if (std::exchange(hovered_, mark) != mark) updateViews();
}

void InspectPage::selectCity(int city) {
  selected_ = city;
  updateViews();
}

void InspectPage::selectView(int view) {
  state_.viewIndex = view;
  updateViews();
}

void InspectPage::updateViews() {
  const auto cities = std::ssize(state_.cities.points);
  Highlight& mark = state_.highlight = hovered_ == Highlight() ? Highlight{selected_} : hovered_;
  if (mark.city >= cities || mark.step >= cities) mark = {};
  if (state_.traced && mark.city == kNoCity && mark.step > 0) mark.city = state_.traced->getTour()[mark.step];
  if (state_.traced && mark.city != kNoCity && mark.step == 0)
    mark.step = state_.traced->findTourIndex(mark.city);
  const bool isCurrent = state_.traced && state_.traced->instance == cities_.getInstance();
  state_.reference = isCurrent ? cities_.getReference() : std::nullopt;
  state_.regret = regret_.getResult();
  state_.regretNote = regret_.getNote();
  // A tour of three cities has no other order.
  reconstruct_->setEnabled(state_.traced && state_.traced->instance->cityCount > 3);
  whatIf_->updateActions();
  for (InspectorView* view : views_) view->setState(state_);
  updateViewVisibility();
}

}  // namespace tourlab::ui
