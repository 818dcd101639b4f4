#include "ui/inspect/attention_panel.h"

#include <algorithm>

#include "ui/inspect/components_view.h"
#include "ui/inspect/heads_view.h"
#include "ui/inspect/layers_view.h"
#include "ui/inspect/scores_view.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

AttentionPanel::AttentionPanel()
    : tabBar_(new SegmentedControl("attentionTabs", tr("View of the attention"), {})),
      stack_(new QStackedWidget),
      stepMap_(new StepMapView),
      encoder_(new EncoderView),
      tourOrder_(makeAction(this, "sortByTour", tr("Heat maps in tour order"))),
      tourOrderBox_(makeCheckBox("tourOrder", tr("Tour order"),
                                 tr("Sorts the heat maps' cities by the tour, not by the file."))) {
  Card* card = createCard("attention", {}, stack_);
  card->setAccessibleName(tr("Attention"));
  card->addHeaderWidget(tabBar_, 1);
  card->addFooterWidget(tourOrderBox_);
  card->watchJob(stepMap_->getJob());
  card->watchJob(encoder_->getJob());
  tabBar_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  tabBar_->setFocusPolicy(Qt::TabFocus);
  addTab(new HeadsView, tr("Heads"), tr("Click a head to show it on the canvas"));
  addTab(new LayersView, tr("Layers"), tr("A row is one head · click to show it on the canvas"));
  addTab(stepMap_, tr("Steps"), tr("Click a row to go to its step"));
  addTab(encoder_, tr("Encoder"), tr("Click a row to show it"));
  addTab(new ComponentsView, tr("Embedding"), tr("Blue is below the mean, orange above"));
  addTab(new ScoresView, tr("Scores"), tr("From the likeliest cities' scores to their probabilities"));
  connect(tabBar_, &QTabBar::currentChanged, this, &AttentionPanel::requestTab);
  connect(tabBar_, &QTabBar::tabBarClicked, this, &AttentionPanel::requestTab);

  tourOrder_->setCheckable(true);
  tourOrderBox_->setFocusPolicy(Qt::TabFocus);
  connect(tourOrder_, &QAction::toggled, tourOrderBox_, &QCheckBox::setChecked);
  connect(tourOrderBox_, &QCheckBox::toggled, tourOrder_, &QAction::setChecked);
  tourOrder_->setChecked(getState().inTourOrder);
}

void AttentionPanel::addTab(InspectorView* view, const QString& name, const QString& hint) {
  const int index = tabBar_->addTab(name);
  stack_->addWidget(view);
  tabs_.push_back({view, makeAction(this, "show" + name, name), hint});
  tabs_.back().action->setCheckable(true);
  connect(tabs_.back().action, &QAction::triggered, this, [this, index] { requestTab(index); });
}

std::vector<InspectorView*> AttentionPanel::getViews() const {
  std::vector<InspectorView*> views;
  for (const Tab& tab : tabs_) views.push_back(tab.view);
  return views;
}

QList<QAction*> AttentionPanel::getTabActions() const {
  QList<QAction*> actions;
  for (const Tab& tab : tabs_) actions << tab.action;
  return actions;
}

void AttentionPanel::requestTabByName(const QString& name) {
  for (int i = 0; i < std::ssize(tabs_); ++i) {
    if (tabs_[i].action->objectName() == "show" + name) requestTab(i);
  }
}

void AttentionPanel::requestTab(int index) {
  if (index < 0 || index >= std::ssize(tabs_)) return;
  requestedTab_ = index;
  refresh();
}

void AttentionPanel::refresh() {
  const InspectorState& state = getState();
  // The tabs stay as they are while a trace is being decoded.
  if (!state.traced && state.cities.points.size() > 1) return;
  const auto isTabAvailable = [&](const Tab& tab) { return tab.view->isAvailable(state); };
  const Tab& current = isTabAvailable(tabs_[requestedTab_]) ? tabs_[requestedTab_]
                                                            : *std::ranges::find_if(tabs_, isTabAvailable);
  const QSignalBlocker blocker(tabBar_);
  for (int i = 0; i < std::ssize(tabs_); ++i) {
    if (tabBar_->isTabVisible(i) != isTabAvailable(tabs_[i])) {
      tabBar_->setTabVisible(i, isTabAvailable(tabs_[i]));
      tabBar_->updateGeometry();
    }
    tabs_[i].action->setEnabled(isTabAvailable(tabs_[i]));
    tabs_[i].action->setChecked(&tabs_[i] == &current);
  }
  stack_->setCurrentWidget(current.view);
  tabBar_->setCurrentIndex(stack_->currentIndex());
  tourOrderBox_->setVisible(state.hasSteps() && (current.view == stepMap_ || current.view == encoder_));
  getCard()->setHint(state.hasSteps() ? current.hint : QString());
}

}  // namespace tourlab::ui
