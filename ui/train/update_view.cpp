#include "ui/train/update_view.h"

#include <QGridLayout>
#include <QSizePolicy>
#include <algorithm>
#include <cmath>
#include <limits>
#include "ui/figures/scene_figure.h"
#include "ui/train/update_text.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

// The tours share one scale of changes.
std::vector<TourScene> makeUpdateScenes(const std::shared_ptr<const UpdateRecord>& record) {
  std::vector<TourScene> scenes;
  float maxChange = std::numeric_limits<float>::min();
  for (const RecordedTour& tour : record->tours) {
    TourScene& scene = scenes.emplace_back(std::shared_ptr<const Instance>(record, &tour.instance));
    scene.tour = tour.tour;
    scene.caption = formatTourCaption(tour);
    scene.tourColour = Colours::getLight().muted;
    scene.edgeValues.resize(tour.firstEdge);
    for (std::size_t i = 0; i < tour.probabilitiesAfter.size(); ++i) {
      scene.edgeValues.push_back(tour.probabilitiesAfter[i] - tour.probabilitiesBefore[i]);
      maxChange = std::max(maxChange, std::abs(scene.edgeValues.back()));
    }
  }
  for (TourScene& scene : scenes) {
    for (float& value : scene.edgeValues) value /= maxChange;
  }
  return scenes;
}

ChartData makeEdgeChart(const RecordedTour& tour) {
  ChartData chart{{},
                  UpdateView::tr("edge of the tour"),
                  UpdateView::tr("probability"),
                  {{UpdateView::tr("before"), {}, std::nullopt},
                   {UpdateView::tr("gained"), {}, 1, Qt::NoPen},
                   {UpdateView::tr("lost"), {}, 0, Qt::NoPen}}};
  for (std::size_t i = 0; i < tour.probabilitiesAfter.size(); ++i) {
    const float before = tour.probabilitiesBefore[i];
    const float after = tour.probabilitiesAfter[i];
    const QString label = QString("%L1 → %L2").arg(before, 0, 'f', 4).arg(after, 0, 'f', 4);
    chart.series[0].points.push_back({static_cast<double>(i + 1), before, {}, label});
    if (after != before)
      chart.series[after > before ? 1 : 2].points.push_back({static_cast<double>(i + 1), after, {}, label});
  }
  return chart;
}

ChartData makeOutcomeChart(const UpdateRecord& record) {
  ChartData::Series tours{.name = UpdateView::tr("tours"), .colourIndex = 2, .line = Qt::NoPen};
  for (const auto& [expected, actual] : record.outcomes) tours.points.push_back({expected, actual});
  return {.positionLabel = record.config.learning.usesCritic() ? UpdateView::tr("the critic's estimate")
                                                               : UpdateView::tr("baseline"),
          .valueLabel = UpdateView::tr("length"),
          .series = {tours},
          .hasDiagonal = true,
          .includesZero = false};
}

}  // namespace

UpdateView::UpdateView()
    : equation_(setWidgetNames(new QLabel, "lossEquation", tr("The loss"))),
      explanation_(makePlainLabel("updateExplanation", tr("Explanation"))),
      tours_(setWidgetNames(new TourGrid({}), "updateTours", tr("The tours of the update"))),
      edges_(setWidgetNames(new Chart, "updateEdges", tr("Each edge's probability"))),
      outcomes_(setWidgetNames(new Chart, "updateOutcomes", tr("Expected and actual lengths"))),
      toursCard_(new Card("updateToursCard", {}, tours_)),
      edgesCard_(new Card("updateEdgesCard", {}, edges_)),
      outcomesCard_(new Card("updateOutcomesCard", {}, outcomes_)) {
  setTextStyle(equation_, TextRole::Heading);
  setTextStyle(explanation_, TextRole::Caption);
  setTextStyle(tours_, TextRole::Caption);
  equation_->setTextFormat(Qt::RichText);
  for (QLabel* label : {equation_, explanation_}) label->setWordWrap(true);
  toursCard_->setHint(tr("Orange edges gained probability, blue lost · click a tour"));
  auto* grid = setLayoutSpacing(new QGridLayout, 0, spacing::kSmall);
  grid->addWidget(toursCard_, 0, 0, 2, 1);
  grid->addWidget(edgesCard_, 0, 1);
  grid->addWidget(outcomesCard_, 1, 1);
  grid->setColumnStretch(0, 4);
  grid->setColumnStretch(1, 3);
  for (Card* card : {toursCard_, edgesCard_, outcomesCard_})
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kTiny);
  layout->addWidget(equation_);
  layout->addWidget(explanation_);
  layout->addLayout(grid, 1);
  layout->addStretch();
  connect(tours_, &TourGrid::sceneClicked, this, [this](int index) {
    selectedIndex_ = index;
    showSelectedTour();
  });
  showSelectedTour();
}

void UpdateView::showRecord(const std::shared_ptr<const UpdateRecord>& record) {
  if (std::exchange(record_, record) == record) return;
  if (record) {
    const bool hasCritic = record->config.learning.usesCritic();
    outcomesCard_->setTitle(hasCritic ? tr("Critic: loss %L1").arg(record->criticLoss, 0, 'f', 3)
                                      : tr("Baseline and outcome"));
    outcomes_->setData(makeOutcomeChart(*record));
    toursCard_->setTitle(
        (record->isImitation ? tr("Step %1: the expert's tours") : tr("Step %1: length against baseline"))
            .arg(formatCount(record->step)));
  }
  showSelectedTour();
}

void UpdateView::showSelectedTour() {
  const bool hasTours = record_ && !record_->tours.empty();
  toursCard_->setVisible(hasTours);
  edgesCard_->setVisible(hasTours && record_->tours.front().probabilitiesAfter.size() > 1);
  outcomesCard_->setVisible(hasTours && !record_->outcomes.empty());
  if (!record_) {
    equation_->setText(tr("Press Step (F10) to see one update of the weights."));
    explanation_->setText(
        tr("While this window trains a run, the tab shows a real step up to twice a second. Watching changes "
           "nothing in the run."));
    return;
  }
  if (selectedIndex_ >= std::ssize(record_->tours)) selectedIndex_ = 0;
  equation_->setText(formatLossEquation(*record_));
  explanation_->setText(explainUpdate(*record_, selectedIndex_));
  if (!hasTours) return;
  tours_->setScenes(makeUpdateScenes(record_), selectedIndex_);
  edgesCard_->setTitle(tr("Tour %1, before and after").arg(selectedIndex_ + 1));
  edges_->setData(makeEdgeChart(record_->tours[selectedIndex_]));
}

std::vector<ExportableFigure> UpdateView::getFigures() const {
  if (toursCard_->isHidden()) return {};
  const QString name = QString("update-%1").arg(record_->step);
  std::vector<ExportableFigure> figures{
      {tr("The tours of the update"), toursCard_,
       makeSceneFigure(
           name,
           tr("Step %1: orange edges gained probability, and blue ones lost").arg(formatCount(record_->step)),
           tours_->getScenes())}};
  if (!edgesCard_->isHidden())
    figures.push_back(
        {tr("Each edge's probability"), edgesCard_, Chart::makeStandaloneFigure(edges_->getData())});
  if (!outcomesCard_->isHidden())
    figures.push_back({tr("Expected and actual lengths"), outcomesCard_,
                       Chart::makeStandaloneFigure(outcomes_->getData())});
  for (std::size_t i = 1; i < figures.size(); ++i)
    figures[i].figure->name = name + (figures[i].view == edgesCard_ ? "-edges" : "-outcomes");
  return figures;
}

}  // namespace tourlab::ui
