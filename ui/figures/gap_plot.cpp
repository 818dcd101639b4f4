#include "ui/figures/gap_plot.h"

#include <fmt/format.h>

#include "core/formats/csv_cells.h"
#include "core/formats/delimited.h"
#include "core/support/statistics.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {

GapPlot::GapPlot(QWidget* parent) : Plot(parent) {
  setMinimumSize(metrics::kPanelWidth, metrics::kPanelWidth / 2);
  refreshColours();
}

void GapPlot::setResults(std::span<const Evaluation> evaluations, const References& references,
                         std::vector<QColor> colours) {
  boxColours_ = std::move(colours);
  series_.clear();
  for (const Evaluation& evaluation : evaluations)
    series_.push_back({toQString(evaluation.method), summariseEvaluation(evaluation, references).gaps});
  const QString reference = references.empty() ? QString() : toQString(describeReferences(references));
  clearPlottables();
  boxes_.clear();
  QCPRange range(0, 0.1);
  for (const auto& [method, gaps] : series_) {
    const auto [minGap, lower, median, upper, maxGap] = computeQuartiles(gaps);
    QCPStatisticalBox* box = boxes_.emplace_back(new QCPStatisticalBox(yAxis, xAxis));
    box->setName(method);
    box->addData(0, minGap, lower, median, upper, maxGap);
    if (std::isfinite(maxGap - minGap)) range.expand({minGap, maxGap});
  }
  arrangeRows();
  refreshColours();
  xAxis->setLabel(tr("gap to %1 (%)").arg(reference));
  xAxis->setRange(range.lower - 0.03 * range.size(), range.upper + 0.03 * range.size());
  replot(rpQueuedReplot);
}

// A figure's style can rename or hide a box, so the rows follow the boxes.
void GapPlot::arrangeRows() {
  QStringList names;
  for (QCPStatisticalBox* box : boxes_) {
    if (box->visible()) names << box->name();
    box->data()->begin()->key = static_cast<double>(names.size());
    box->setWhiskerPen(box->pen());
    box->setWhiskerBarPen(box->pen());
  }
  setRowNames(names.isEmpty() ? QStringList{QString()} : names);
}

void GapPlot::updateLayout() {
  arrangeRows();
  Plot::updateLayout();
}

QString GapPlot::formatNote() const {
  return tr("The range, quartiles and median of %1.")
      .arg(formatCount(series_.empty() ? 0 : std::ssize(series_.front().gaps), tr("instance"),
                       tr("instances")));
}

Figure::CsvProducer GapPlot::makeCsvProducer() const {
  return [series = series_](const ExecutionContext&) {
    std::string csv = "method,instance,gap_percent\n";
    for (const auto& [method, gaps] : series) {
      const std::string name = formatCsvText(method.toStdString());
      for (std::size_t i = 0; i < gaps.size(); ++i)
        fmt::format_to(std::back_inserter(csv), "{},{},{}\n", name, i, gaps[i]);
    }
    return csv;
  };
}

void GapPlot::applyColours(const Colours& colours) {
  Plot::applyColours(colours);
  for (std::size_t i = 0; i < boxes_.size(); ++i) {
    QCPStatisticalBox* box = boxes_[i];
    const auto* solver = std::ranges::find(kSolverNames, box->name().toStdString());
    QColor colour = solver == kSolverNames.end()
                        ? colours.blue
                        : colours.getSolverColour(static_cast<Solver>(solver - kSolverNames.begin()));
    if (i < boxColours_.size() && boxColours_[i].isValid())
      colour = colours.adaptSeriesColour(boxColours_[i]);
    box->setBrush(makeTranslucent(colour, 0.35));
    box->setPen(QPen(colour));
    box->setMedianPen(QPen(colours.foreground, 2, Qt::SolidLine, Qt::FlatCap));
  }
}

}  // namespace tourlab::ui
