#include "ui/figures/reward_plot.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

Plot::Markers makeEditMarkers(const Plan& plan) {
  Plot::Markers markers;
  for (const auto& [afterStep, key, oldValue, newValue] : describeEdits(plan)) {
    QString& text = markers[static_cast<double>(afterStep)];
    text += (text.isEmpty() ? "" : ", ") + toQString(fmt::format("{} {} → {}", key, oldValue, newValue));
  }
  return markers;
}

}  // namespace

RewardPlot::RewardPlot(const StreamedCurve& training, const StreamedCurve& validation, const Plan& plan,
                       const ReferenceLengths* referenceLengths) {
  const double lastStep = training.points.getPoints().back().x;
  xAxis->setLabel(tr("step"));
  xAxis->setTicker(makeIntegerTicker());
  xAxis->setRange(0, std::max(10.0, 1.04 * lastStep));
  yAxis->setLabel(tr("reward (minus tour length)"));
  addCurve(tr("training (sampled)"), training);
  QCPGraph* validationGraph = addCurve(tr("validation (greedy)"), validation);
  // Each stage has its own validation set, so the line is interrupted between stages.
  for (const std::int64_t step : plan.listStageStarts()) {
    if (step > 1) validationGraph->addData(static_cast<double>(step) - 0.5, qQNaN());
  }
  if (referenceLengths != nullptr)
    addReferenceLines(*referenceLengths,
                      static_cast<double>(plan.findStageStart(std::llround(lastStep)) - 1));
  setLegend(mPlottables);
  setMarkers(makeEditMarkers(plan));
  yAxis->rescale();
  yAxis->scaleRange(1.1);
}

QCPGraph* RewardPlot::addCurve(const QString& name, const StreamedCurve& curve) {
  // A line through very few points is hard to see, so they get markers.
  constexpr std::size_t kMaxMarkedPointCount = 12;
  QCPGraph* line = addGraph();
  line->setName(name);
  setCsvSource(line, curve.source);
  for (const auto& [step, value] : curve.points.getPoints()) line->addData(step, value);
  if (curve.points.getPoints().size() <= kMaxMarkedPointCount)
    line->setScatterStyle({QCPScatterStyle::ssDisc, 3});
  return line;
}

void RewardPlot::addReferenceLines(const ReferenceLengths& lengths, double fromStep) {
  referenceSolver_ =
      std::ranges::all_of(lengths.references, &Reference::isOptimum) ? Solver::Exact : Solver::Lk;
  for (const auto& [name, length] :
       {std::pair(toQString(describeReferences(lengths.references)).remove("the "), lengths.referenceLength),
        {tr("nearest neighbour"), lengths.nearestLength},
        {tr("random tours"), lengths.randomLength}}) {
    QCPGraph* line = addGraph();
    line->setName(name);
    line->setData({fromStep, xAxis->range().upper}, {-length, -length});
  }
}

void RewardPlot::applyColours(const Colours& colours) {
  Plot::applyColours(colours);
  const std::array pens{QPen(makeTranslucent(colours.blue, 0.45), 0), QPen(colours.blue, 2),
                        QPen(colours.getSolverColour(referenceSolver_), 1.6, Qt::DashLine, Qt::FlatCap),
                        QPen(colours.getSolverColour(Solver::Nearest), 1.6, Qt::DashDotLine, Qt::FlatCap),
                        QPen(colours.muted, 1.6, Qt::DotLine, Qt::FlatCap)};
  for (int i = 0; i < graphCount(); ++i) graph(i)->setPen(pens.at(i));
}

}  // namespace tourlab::ui
