#include "ui/figures/step_plot.h"

#include <algorithm>
#include <memory>

namespace tourlab::ui {

StepPlot::StepPlot(Kind kind, const Instance& instance, std::span<const double> values,
                   std::span<const double> estimates)
    : kind_(kind) {
  addGraph()->setLineStyle(kind == Kind::Regret ? QCPGraph::lsImpulse : QCPGraph::lsLine);
  graph(0)->setName(kind == Kind::Regret    ? tr("regret")
                    : kind == Kind::Entropy ? tr("entropy")
                                            : tr("length left"));
  addGraph()->setName(tr("the critic's estimate"));
  QCPRange range(0, 0);
  for (const auto& [curve, series] : {std::pair(graph(0), values), {graph(1), estimates}}) {
    for (std::size_t step = 1; step <= values.size() && !series.empty(); ++step) {
      const double value = series[std::min(step, series.size()) - 1];
      curve->addData(static_cast<double>(step), value);
      range.expand(value);
    }
  }
  xAxis->setTicker(makeIntegerTicker());
  xAxis->grid()->setVisible(false);
  xAxis->setRange(0, instance.cityCount);
  xAxis->setLabel(tr("step"));
  yAxis->setNumberPrecision(6);
  yAxis->setRange(range.lower, range.upper > 0 ? 1.08 * range.upper : 1);
  const QString lengthUnit = isGeographic(instance.metric) ? tr("km") : tr("map units");
  yAxis->setLabel(QString("%1 (%2)").arg(graph(0)->name(), kind == Kind::Entropy ? tr("nats") : lengthUnit));
  if (kind == Kind::Critic) setLegend({graph(0), graph(1)});
  refreshColours();
}

void StepPlot::applyColours(const Colours& colours) {
  Plot::applyColours(colours);
  const int stepCount = std::max(1, graph(0)->dataCount());
  const double lineWidth = stepCount > 200 ? 0 : 1.5;
  graph(0)->setPen(kind_ == Kind::Regret ? QPen(colours.regret, std::clamp(220.0 / stepCount, 1.0, 6.0),
                                                Qt::SolidLine, Qt::FlatCap)
                                         : QPen(colours.blue, lineWidth));
  graph(1)->setPen(QPen(colours.green, lineWidth, Qt::DashLine));
}

Figure makeStepPlotFigure(StepPlot::Kind kind, const Instance& instance, const QString& title,
                          std::span<const double> values, std::span<const double> estimates) {
  const auto plot = std::make_shared<StepPlot>(kind, instance, values, estimates);
  return attachOwner(plot, plot->makeFigure({}, title));
}

}  // namespace tourlab::ui
