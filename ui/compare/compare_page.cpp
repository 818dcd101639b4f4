#include "ui/compare/compare_page.h"

#include "ui/compare/curves_view.h"
#include "ui/compare/generalisation_view.h"
#include "ui/compare/method_picker.h"
#include "ui/compare/methods_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panel_splitter.h"
#include "ui/widgets/segmented_control.h"

namespace tourlab::ui {

constexpr const char* kViewKey = "view";

ComparePage::ComparePage(RunLibrary& library, Cities& cities, const SharedActions& shared)
    : picker_(new MethodPicker(library, cities,
                               {shared.importTours, shared.importTourDirectory, shared.importModel})),
      methods_(new MethodsView(cities, shared)),
      generalisation_(new GeneralisationView(cities)),
      curves_(new CurvesView(library)),
      tabs_(new SegmentedControl("compareTabs", tr("Comparison views"),
                                 {tr("Current instances"), tr("Generalisation"), tr("Learning curves")})),
      views_(new QStackedWidget),
      run_(makeAction(this, "compare", tr("&Compare"), Qt::CTRL | Qt::Key_Return, makeIcon(Glyph::Play))) {
  for (Page* view : std::initializer_list<Page*>{methods_, generalisation_, curves_}) {
    const int index = views_->addWidget(view);
    viewActions_ << makeAction(this, QString("showCompareView%1").arg(index), tabs_->tabText(index));
    connect(viewActions_.back(), &QAction::triggered, this,
            [this, index] { emit navigationRequested(PageId::Compare, {{kViewKey, index}}); });
    connect(view, &Page::resultsChanged, this, &Page::resultsChanged);
    connect(view, &Page::navigationRequested, this, &Page::navigationRequested);
    connect(view, &Page::failed, this, &Page::failed);
  }
  QToolButton* runButton = makePrimaryButton(run_);
  auto* header = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  header->addWidget(tabs_);
  header->addStretch();
  header->addWidget(runButton);
  header->addWidget(shared.makeExportButton("comparison"));
  auto* centre = setLayoutSpacing(new QVBoxLayout(new QWidget), spacing::kMedium, spacing::kSmall);
  centre->addLayout(header);
  centre->addWidget(views_, 1);
  setLayoutSpacing(new QVBoxLayout(this), 0, 0)
      ->addWidget(new PanelSplitter(picker_, Qt::LeftEdge, centre->parentWidget()));

  connect(run_, &QAction::triggered, this, &ComparePage::startComparison);
  connect(tabs_, &QTabBar::currentChanged, this, [=, this](int index) {
    views_->setCurrentIndex(index);
    runButton->setVisible(!showsCurves());
    setPresenting(isPresenting_);
    run_->setEnabled(!showsCurves());
    emit resultsChanged();
  });
  const auto showInstances = [this] { tabs_->setCurrentIndex(views_->indexOf(methods_)); };
  connect(&cities, &Cities::tourOpened, this, [=, this, &cities] {
    showInstances();
    // The means of a set depend on which instances every method has solved.
    if (cities.getDataset()->instances.size() > 1) startComparison();
  });
  connect(&cities, &Cities::datasetChanged, this, [=, this] {
    // A set that the Generalisation view opens must not hide that view from Back.
    if (!generalisation_->isOpeningSet()) showInstances();
  });
}

bool ComparePage::showsCurves() const { return getCurrentView() == curves_; }

std::vector<Job*> ComparePage::getJobs() {
  return {&methods_->getComparisonJob(), &generalisation_->getComparisonJob(), &curves_->getReadJob()};
}

QList<QAction*> ComparePage::getMenuActions() const { return QList<QAction*>{run_, nullptr} + viewActions_; }

PageState ComparePage::saveState() const { return {{kViewKey, tabs_->currentIndex()}}; }

void ComparePage::restoreState(const PageState& state) {
  tabs_->setCurrentIndex(state.value(kViewKey, tabs_->currentIndex()).toInt());
  if (!state.contains(state_key::kModels)) return;
  picker_->restoreState(state);
  generalisation_->restoreState(state);
  if (!showsCurves()) startComparison();
}

PageState ComparePage::saveViewState() const {
  PageState state = saveState();
  state.insert(generalisation_->saveState());
  picker_->saveState(state);
  return state;
}

void ComparePage::setPresenting(bool isPresenting) {
  isPresenting_ = isPresenting;
  picker_->setVisible(!showsCurves() && !isPresenting);
}

void ComparePage::startComparison() {
  emit navigationRequested(PageId::Compare, {});
  const ComparisonPlan plan = picker_->getPlan();
  if (plan.solvers.empty() && plan.models.empty() &&
      (getCurrentView() != methods_ || !methods_->hasOpenedTours())) {
    emit failed(tr("Check at least one model or solver to compare."));
  } else {
    getCurrentView() == methods_ ? methods_->startComparison(plan) : generalisation_->startComparison(plan);
  }
}

}  // namespace tourlab::ui
