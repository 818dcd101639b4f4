// The Inspect page's layout and menu, and which of its views are visible.

#include <QBoxLayout>
#include <QMenu>
#include <QSettings>
#include <QSplitter>

#include <utility>

#include "ui/inspect/attention_panel.h"
#include "ui/inspect/canvas_panel.h"
#include "ui/inspect/inspect_page.h"
#include "ui/inspect/ranking_view.h"
#include "ui/inspect/reconstruction_view.h"
#include "ui/inspect/timeline_view.h"
#include "ui/inspect/what_if.h"
#include "ui/widgets/cities_bar.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/model_picker.h"

namespace tourlab::ui {
namespace {

// Each part comes with its proportion of the splitter's length.
QSplitter* makeSplitter(const QString& name, Qt::Orientation orientation,
                        std::initializer_list<std::pair<QWidget*, int>> parts) {
  auto* splitter = new QSplitter(orientation);
  splitter->setObjectName(name);
  QList<int> sizes;
  for (const auto& [part, proportion] : parts) {
    splitter->addWidget(part);
    splitter->setStretchFactor(splitter->count() - 1, 1);
    // A size below a part's minimum would be raised to it.
    sizes << proportion * metrics::kPanelWidth;
  }
  splitter->setSizes(sizes);
  splitter->restoreState(QSettings().value(name).toByteArray());
  return splitter;
}

}  // namespace

InspectPage::~InspectPage() {
  for (const QSplitter* splitter : findChildren<QSplitter*>()) {
    if (projection_) QSettings().setValue(splitter->objectName(), splitter->saveState());
  }
  // The widgets outlive the members, so their signals must not reach the members during destruction.
  for (const InspectorView* view : std::exchange(views_, {})) view->disconnect();
}

void InspectPage::createLayout(const SharedActions& shared) {
  auto* citiesBar = new CitiesBar(cities_, shared, "inspect", {getDrawAction(), getAddCitiesAction()});
  citiesBar->addWidget(mainPicker_);
  citiesBar->addWidget(makeActionButton(compare_));
  citiesBar->addTrailingWidget(makeActionButton(predict_));
  citiesBar->addTrailingWidget(makeActionButton(reconstruct_));

  QCheckBox* sameTourBox = makeCheckBox(
      "samePath", forceSameTour_->text(),
      tr("Forces the second model to follow the first model's tour, so that both score the same states."));
  connect(sameTourBox, &QCheckBox::toggled, forceSameTour_, &QAction::setChecked);
  connect(forceSameTour_, &QAction::toggled, sameTourBox, &QCheckBox::setChecked);
  auto* comparisonBar = new QWidget;
  auto* comparisonRow = setLayoutSpacing(new QHBoxLayout(comparisonBar), 0, spacing::kMedium);
  comparisonRow->addWidget(comparisonPicker_);
  comparisonRow->addWidget(sameTourBox, 1);
  comparisonBar->hide();
  connect(compare_, &QAction::toggled, comparisonBar, &QWidget::setVisible);

  sideColumn_ = makeSplitter("inspectSideRows", Qt::Vertical,
                             {{ranking_, 3}, {reconstructionView_, 4}, {attentionPanel_, 5}});
  reconstructionView_->hide();
  QSplitter* columns =
      makeSplitter("inspectMainColumns", Qt::Horizontal, {{canvasPanel_, 9}, {sideColumn_, 4}});
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), spacing::kMedium, spacing::kSmall);
  toolRows_ = new QWidget;
  auto* toolLayout = setLayoutSpacing(new QVBoxLayout(toolRows_), 0, spacing::kSmall);
  toolLayout->addWidget(citiesBar);
  toolLayout->addWidget(comparisonBar);
  layout->addWidget(toolRows_);
  layout->addWidget(makeSplitter("inspectMainRows", Qt::Vertical, {{columns, 11}, {timeline_, 2}}), 1);
}

QList<QAction*> InspectPage::createMenuActions() {
  const auto makeSubmenu = [this](const QString& title, const QList<QAction*>& actions) {
    auto* menu = new QMenu(title, this);
    addMenuActions(menu, actions);
    return menu->menuAction();
  };
  const QList<QAction*> separator{nullptr};
  return QList<QAction*>{
             makeSubmenu(tr("S&teps"), timeline_->getMenuActions()),
             makeSubmenu(tr("Canvas"), canvasPanel_->getMenuActions()),
             makeSubmenu(tr("Attention"), attentionPanel_->getTabActions() + separator +
                                              QList<QAction*>{attentionPanel_->getTourOrderAction()}),
             nullptr} +
         whatIf_->getCityActions() +
         QList<QAction*>{whatIf_->getClearForcedAction(),
                         predict_,
                         enableComponents_,
                         nullptr,
                         compare_,
                         forceSameTour_,
                         nullptr,
                         reconstruct_,
                         discardReconstruction_,
                         decodeAgain_};
}

void InspectPage::setPresenting(bool isPresenting) {
  isPresenting_ = isPresenting;
  setRowCollapsed(toolRows_, isPresenting);
  updateViewVisibility();
}

// The layout stays as it is while a model or a trace is awaited, so that the canvas does not jump.
void InspectPage::updateViewVisibility() {
  if (!isVisible() || !state_.cities.instance ||
      (!state_.traced && (mainPicker_->isLoading() || mainInspection_.getJob().isBusy())))
    return;
  ranking_->setVisible(ranking_->isAvailable(state_) && !isPresenting_);
  reconstructionView_->setVisible(reconstructionView_->isAvailable(state_));
  // While cities are drawn, the canvas keeps its size.
  const bool hasTour = state_.traced || state_.cities.instance->cityCount == 0;
  // A presentation shows the side column only if it is the subject: a head or another tab was selected.
  const bool needsSideColumn = attentionPanel_->getRequestedTabName() != "Heads" || state_.viewIndex > 0 ||
                               reconstructionView_->isAvailable(state_);
  sideColumn_->setVisible(hasTour && !state_.isPredicting && (!isPresenting_ || needsSideColumn));
  timeline_->setVisible(hasTour && !state_.isPredicting);
}

}  // namespace tourlab::ui
