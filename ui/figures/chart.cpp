#include "ui/figures/chart.h"

#include <fmt/format.h>
#include <QSizePolicy>
#include <QToolTip>
#include <algorithm>
#include <cmath>
#include <memory>
#include "core/formats/csv_cells.h"
#include "core/formats/result_table.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {

void ChartData::Series::addPoint(double position, const Measurement& measurement, double factor) {
  points.push_back({position, factor * measurement.mean,
                    measurement.interval ? std::optional(factor * *measurement.interval) : std::nullopt,
                    toQString(measurement.label), static_cast<int>(points.size())});
}

Chart::Chart(ChartData chartData) : guide_(new QCPItemStraightLine(this)) {
  guide_->setLayer("grid");
  setMinimumSize(2 * metrics::kModeBarWidth, metrics::kModeBarWidth);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setData(std::move(chartData));
}

Figure Chart::makeStandaloneFigure(const ChartData& chartData) {
  const auto chart = std::make_shared<Chart>(chartData);
  return attachOwner(chart, chart->makeFigure({}, chartData.title));
}

void Chart::setData(ChartData chartData) {
  data_ = std::move(chartData);
  clearPlottables();
  plottables_.clear();
  QList<QCPAbstractPlottable*> legendEntries;
  for (ChartData::Series& series : data_.series) {
    std::ranges::stable_sort(series.points, {}, &ChartData::Point::position);
    addSeries(series);
    if (!series.name.isEmpty()) legendEntries << plottables_.back().first;
  }
  setLegend(legendEntries.size() > 1 ? legendEntries : QList<QCPAbstractPlottable*>());
  getPositionAxis()->setLabel(data_.positionLabel);
  getValueAxis()->setLabel(data_.valueLabel);
  setAxisRanges();
  refreshColours();
  replot(rpQueuedReplot);
}

void Chart::addSeries(const ChartData::Series& series) {
  QCPGraph* graph = addGraph(getPositionAxis(), getValueAxis());
  graph->setName(series.name);
  graph->setLineStyle(series.line == Qt::NoPen ? QCPGraph::lsNone : QCPGraph::lsLine);
  auto* intervals = new QCPErrorBars(getPositionAxis(), getValueAxis());
  intervals->setDataPlottable(graph);
  intervals->setSymbolGap(0);
  intervals->setWhiskerWidth(spacing::kTiny);
  addSeriesPart(graph, intervals);
  const bool hasIntervals = std::ranges::any_of(
      series.points, [](const ChartData::Point& point) { return point.interval.has_value(); });
  for (const ChartData::Point& point : series.points) {
    graph->addData(point.position, point.value);
    if (hasIntervals) intervals->addData(point.interval.value_or(qQNaN()));
  }
  plottables_.emplace_back(graph, intervals);
}

void Chart::setAxisRanges() {
  std::optional<QCPRange> positions;
  std::optional<QCPRange> values = data_.includesZero ? std::optional(QCPRange(0, 0)) : std::nullopt;
  const auto include = [](std::optional<QCPRange>& range, double value, double margin) {
    if (std::isfinite(value + margin))
      range = range.value_or(QCPRange(value, value)).expanded({value - margin, value + margin});
  };
  for (const ChartData::Series& series : data_.series) {
    for (const ChartData::Point& point : series.points) {
      include(positions, point.position, 0);
      // The interval of a bin with two or three instances would flatten every other point.
      include(values, point.value, std::min(point.interval.value_or(0), std::abs(point.value) / 2));
    }
  }
  if (data_.hasDiagonal && positions && values) positions = values = positions->expanded(*values);
  const auto setPaddedRange = [](QCPAxis* axis, QCPRange range) {
    const double margin = range.size() > 0 ? 0.05 * range.size() : 1;
    axis->setRange(range.lower - margin, range.upper + margin);
  };
  setPaddedRange(getValueAxis(), values.value_or(QCPRange(0, 1)));
  setRowNames(data_.rowNames);
  if (data_.rowNames.isEmpty()) {
    yAxis->setRangeReversed(false);
    yAxis->grid()->setVisible(true);
    yAxis->setTicker(QSharedPointer<QCPAxisTicker>::create());
    setPaddedRange(yAxis, values.value_or(QCPRange(0, 1)));
    setPaddedRange(xAxis, positions.value_or(QCPRange(0, 1)));
  }
  const auto columnTicker = QSharedPointer<QCPAxisTickerText>::create();
  for (int column = 0; const QString& name : data_.columnNames) columnTicker->addTick(column++, name);
  xAxis->setTicker(data_.columnNames.isEmpty() ? QSharedPointer<QCPAxisTicker>::create()
                                               : columnTicker.staticCast<QCPAxisTicker>());
  guide_->point1->setCoords(0, 0);
  guide_->point2->setCoords(data_.rowNames.isEmpty() ? 1 : 0,
                            data_.hasDiagonal || !data_.rowNames.isEmpty() ? 1 : 0);
}

void Chart::applyColours(const Colours& colours) {
  Plot::applyColours(colours);
  guide_->setPen(QPen(colours.muted, 0, data_.hasDiagonal ? Qt::DashLine : Qt::SolidLine));
  const double lineScale = isExporting() ? 1 : getLineScale();
  for (std::size_t i = 0; i < plottables_.size(); ++i) {
    constexpr std::size_t kMaxOpaquePointCount = 100;
    const ChartData::Series& series = data_.series[i];
    const bool isDense = series.points.size() > kMaxOpaquePointCount;
    const QColor colour =
        series.colourIndex ? makeTranslucent(colours.getSeriesColour(*series.colourIndex), isDense ? 0.5 : 1)
                           : makeTranslucent(colours.muted, 0.45);
    const auto [graph, intervals] = plottables_[i];
    graph->setPen(QPen(colour, (series.colourIndex ? 1.6 : 1) * lineScale,
                       series.line == Qt::NoPen ? Qt::SolidLine : series.line));
    graph->setScatterStyle({QCPScatterStyle::ssCircle, QPen(colour),
                            series.line == Qt::DashLine ? QBrush(colours.background) : QBrush(colour),
                            (isDense || !series.colourIndex ? 3 : 5) * lineScale});
    intervals->setPen(QPen(makeTranslucent(colour, series.colourIndex ? 0.6 : 0.2), lineScale));
  }
}

Figure::CsvProducer Chart::makeCsvProducer() const {
  return [data = data_](const ExecutionContext&) {
    const auto formatText = [](const QString& text) { return formatCsvText(text.toStdString()); };
    std::string csv = fmt::format("series,label,{},{},interval95\n",
                                  data.positionLabel.isEmpty() ? "position" : formatText(data.positionLabel),
                                  formatText(data.valueLabel));
    for (const ChartData::Series& series : data.series) {
      for (const ChartData::Point& point : series.points)
        csv += fmt::format("{},{},{},{},{}\n", formatText(series.name), formatText(point.label),
                           point.position, point.value, formatCsvNumber(point.interval));
    }
    return csv;
  };
}

QPointF Chart::getPointPixel(const ChartData::Point& point) const {
  const QPointF pixel(getPositionAxis()->coordToPixel(point.position),
                      getValueAxis()->coordToPixel(point.value));
  return data_.rowNames.isEmpty() ? pixel : pixel.transposed();
}

std::pair<const ChartData::Point*, int> Chart::findPoint(QPointF pixel) const {
  std::pair<const ChartData::Point*, int> nearest{nullptr, 0};
  double minDistance = spacing::kMedium;
  for (int i = 0; i < std::ssize(data_.series); ++i) {
    for (const ChartData::Point& point : data_.series[i].points) {
      const double distance = QLineF(pixel, getPointPixel(point)).length();
      if (distance >= minDistance) continue;
      minDistance = distance;
      nearest = {&point, i};
    }
  }
  return nearest;
}

void Chart::mouseMoveEvent(QMouseEvent* event) {
  const auto [point, seriesIndex] = findPoint(event->position());
  if (point == nullptr) {
    QToolTip::hideText();
    return;
  }
  QStringList lines{data_.series[seriesIndex].name, point->label,
                    toQString(ResultCell::fromNumber(point->value, 3, point->interval).toString())};
  lines.removeAll(QString());
  QToolTip::showText(event->globalPosition().toPoint(), makePlainToolTip(lines.join('\n')), this);
}

void Chart::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const auto [point, seriesIndex] = findPoint(event->position()); point != nullptr)
    emit pointActivated(seriesIndex, point->id);
}

}  // namespace tourlab::ui
