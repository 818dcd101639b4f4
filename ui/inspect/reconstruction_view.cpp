#include "ui/inspect/reconstruction_view.h"

#include <algorithm>

#include "ui/figures/plot.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

class ReconstructionView::GapPlot final : public Plot {
 public:
  GapPlot() {
    addGraph()->setLineStyle(QCPGraph::lsStepLeft);
    xAxis->setTicker(makeIntegerTicker());
    xAxis->setLabel(ReconstructionView::tr("iteration"));
    yAxis->setNumberPrecision(6);
    refreshColours();
  }

  void setLengths(const std::vector<double>& lengths, const std::optional<Reference>& reference) {
    constexpr double kMinIterationRange = 10;
    graph(0)->data()->clear();
    QCPRange range;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      const double value = reference ? computeGapPercent(lengths[i], reference->length) : lengths[i];
      if (i == 0 || i + 1 == lengths.size() || lengths[i] != lengths[i - 1])
        graph(0)->addData(static_cast<double>(i), value);
      if (i == 0) range = {reference ? 0 : value, value};
      range.expand(value);
    }
    yAxis->setLabel(reference ? ReconstructionView::tr("gap (%)") : ReconstructionView::tr("length"));
    graph(0)->setName(yAxis->label());
    const double margin = range.size() > 0 ? range.size() / 20 : 1;
    yAxis->setRange(range.lower - margin, range.upper + margin);
    xAxis->setRange(0, std::max(kMinIterationRange, static_cast<double>(lengths.size() - 1)));
    replot(rpQueuedReplot);
  }

 protected:
  void applyColours(const Colours& colours) override {
    Plot::applyColours(colours);
    if (graphCount() > 0) graph(0)->setPen(QPen(colours.blue, 2));
  }
};

ReconstructionView::ReconstructionView(QAction* discardAction)
    : plot_(setWidgetNames(new GapPlot, "reconstructionPlot", tr("The gap after each iteration"))) {
  plot_->setMinimumHeight(3 * metrics::kControlHeight);
  QToolButton* discardButton = makeActionButton(discardAction);
  discardButton->setAutoRaise(true);
  createCard("reconstruction", tr("Reconstruction"), plot_)->addHeaderWidget(discardButton);
}

void ReconstructionView::refresh() {
  const InspectorState& state = getState();
  const decltype(shownResult_) result{state.reconstruction, state.reference ? state.reference->length : 0};
  if (std::exchange(shownResult_, result) != result && state.reconstruction)
    plot_->setLengths(state.reconstruction->lengths, state.reference);
}

ExportableFigure ReconstructionView::makeFigure(const QString& namePrefix) const {
  const InspectorState& state = getState();
  return {tr("Reconstruction"), getCard(),
          plot_->makeFigure(namePrefix + "-reconstruction",
                            toQString(state.traced->modelName + ", " + state.describeDecoding()))};
}

}  // namespace tourlab::ui
