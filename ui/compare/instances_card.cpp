#include "ui/compare/instances_card.h"

#include <QBoxLayout>
#include <QSizePolicy>
#include <QStackedWidget>
#include <QTabBar>
#include <QWidget>
#include <algorithm>
#include <cmath>
#include "ui/figures/comparison_figures.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/segmented_control.h"

namespace tourlab::ui {

InstancesCard::InstancesCard()
    : Card("gaps", {}),
      gaps_(setWidgetNames(new GapPlot, "gapPlot", tr("Distribution of gaps"))),
      instances_(new ResultTableView("instanceTable", tr("Results by instance"))),
      sizes_(new ResultTableView("sizeTable", tr("Results by number of cities"))),
      scatter_(setWidgetNames(new Chart, "methodScatter", tr("One method against another"))),
      xMethod_(makeComboBox("scatterX", tr("The method on the x axis"))),
      yMethod_(makeComboBox("scatterY", tr("The method on the y axis"))) {
  setAccessibleName(tr("Results on the set"));
  gaps_->setMinimumSize(QSize(1, 1) * metrics::kModeBarWidth);
  auto* choices = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  choices->addWidget(yMethod_, 1);
  choices->addWidget(makeTextLabel(tr("against"), TextRole::Body, TextTone::Muted));
  choices->addWidget(xMethod_, 1);
  auto* scatterLayout = setLayoutSpacing(new QVBoxLayout(new QWidget), 0, spacing::kTiny);
  scatterLayout->addLayout(choices);
  scatterLayout->addWidget(scatter_, 1);
  auto* stack = new QStackedWidget;
  for (QWidget* view :
       std::initializer_list<QWidget*>{gaps_, instances_, sizes_, scatterLayout->parentWidget()})
    stack->addWidget(view);
  getContentLayout()->addWidget(stack, 1);
  auto* tabs = new SegmentedControl("setTabs", tr("View of the set"),
                                    {tr("Gaps"), tr("Instances"), tr("Sizes"), tr("Scatter")});
  addHeaderWidget(tabs);
  const auto showTab = [this, stack](int index) {
    const QStringList hints{tr("Double-click a gap to open its instance"),
                            tr("Click a heading to sort · double-click to inspect"),
                            tr("Means over the instances that every method solved"),
                            tr("Double-click a point to inspect it")};
    stack->setCurrentIndex(index);
    setHint(hints[index]);
  };
  showTab(0);

  connect(tabs, &QTabBar::currentChanged, this, showTab);
  for (QComboBox* box : {xMethod_, yMethod_}) {
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(box, &QComboBox::activated, this, &InstancesCard::showScatter);
  }
  connect(gaps_, &QCustomPlot::mouseDoubleClick, this,
          [this](const QMouseEvent* event) { activateGapAt(event->position()); });
  connect(scatter_, &Chart::pointActivated, this,
          [this](int, int instanceIndex) { emit resultActivated(instanceIndex, yMethod_->currentIndex()); });
  connect(instances_, &ResultTableView::rowSelected, this, &InstancesCard::instanceSelected);
  connect(instances_, &ResultTableView::cellActivated, this, [this](int row, int column) {
    const auto methodIndex = static_cast<int>(
        column - (std::ssize(results_->instanceTable->columns) - std::ssize(results_->origins)));
    emit resultActivated(row, methodIndex >= 0 ? methodIndex : findInspectableMethod());
  });
}

int InstancesCard::findInspectableMethod() const {
  const auto found = std::ranges::find_if(
      results_->origins, [](const MethodOrigin& origin) { return origin.model || origin.isImported; });
  return found == results_->origins.end() ? 0 : static_cast<int>(found - results_->origins.begin());
}

void InstancesCard::showResults(const MethodResults& results) {
  results_ = &results;
  const auto evaluations =
      std::span(results.comparison.evaluations).first(results.instanceTable ? results.origins.size() : 0);
  std::vector<QColor> colours;
  for (const MethodOrigin& origin : results.origins) colours.push_back(origin.colour);
  gaps_->setResults(evaluations, results.comparison.references, colours);
  instances_->setTable(results.instanceTable);
  sizes_->setTable(results.sizeTable);
  for (QComboBox* box : {xMethod_, yMethod_}) {
    const QString previous = box->currentText();
    box->clear();
    for (const Evaluation& evaluation : evaluations) box->addItem(toQString(evaluation.method));
    const int yIndex = findInspectableMethod();
    const int defaultIndex = box == yMethod_ ? yIndex : (yIndex + 1 < box->count() ? box->count() - 1 : 0);
    box->setCurrentIndex(box->findText(previous) >= 0 ? box->findText(previous) : defaultIndex);
  }
  showScatter();
}

void InstancesCard::showScatter() {
  scatter_->setData(xMethod_->count() == 0 ? ChartData()
                                           : makeScatterChart(results_->comparison, xMethod_->currentIndex(),
                                                              yMethod_->currentIndex()));
}

void InstancesCard::activateGapAt(QPointF pixel) {
  const int row = qRound(gaps_->yAxis->pixelToCoord(pixel.y())) - 1;
  if (row < 0 || row >= std::ssize(results_->origins)) return;
  const double clickedGap = gaps_->xAxis->pixelToCoord(pixel.x());
  const std::vector<InstanceRow>& rows = results_->comparison.instanceRows;
  const auto nearest = std::ranges::min_element(rows, {}, [&](const InstanceRow& instance) {
    return instance.isSolvedByAll() ? std::abs(instance.computeGap(row).value_or(qInf()) - clickedGap)
                                    : qInf();
  });
  emit resultActivated(static_cast<int>(nearest - rows.begin()), row);
}

std::vector<FigureView> InstancesCard::listFigureViews(const QString& title) const {
  std::vector<FigureView> views{{"gaps", gaps_, gaps_->makeFigure({}, title)},
                                {"scatter",
                                 scatter_,
                                 {},
                                 {{{"--x-method", std::to_string(xMethod_->currentIndex() + 1)},
                                   {"--y-method", std::to_string(yMethod_->currentIndex() + 1)}}}}};
  if (scatter_->isVisible()) std::ranges::reverse(views);
  return views;
}

}  // namespace tourlab::ui
