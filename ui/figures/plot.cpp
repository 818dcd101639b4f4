#include "ui/figures/plot.h"

#include <fmt/format.h>

#include "core/formats/csv_cells.h"
#include "core/formats/delimited.h"
#include "ui/figures/plot_edits.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/text_layout.h"

namespace tourlab::ui {
namespace {

// The property of a plottable that holds the series that it is a part of.
constexpr const char* kSeriesProperty = "series";

// Paints on one layer of a plot, over the whole viewport.
class PaintedLayerable final : public QCPLayerable {
 public:
  PaintedLayerable(QCustomPlot* plot, const QString& layerName, std::function<void(QCPPainter&)> paint)
      : QCPLayerable(plot, layerName), paint_(std::move(paint)) {}

 private:
  void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
  void draw(QCPPainter* painter) override { paint_(*painter); }

  std::function<void(QCPPainter&)> paint_;
};

class StepTicker final : public QCPAxisTicker {
  double getTickStep(const QCPRange& range) override {
    return std::max(1.0, std::floor(QCPAxisTicker::getTickStep(range)));
  }
};

// Below two decades, QCPAxisTickerLog spaces its ticks linearly, so they overlap at the top of the axis.
class DecadeTicker final : public QCPAxisTicker {
  int getSubTickCount(double /*tickStep*/) override { return 0; }
  QVector<double> createTickVector(double tickStep, const QCPRange& range) override {
    const double decades = std::log10(range.upper / range.lower);
    if (decades < 0.4) return QCPAxisTicker::createTickVector(tickStep, range);
    QVector<double> ticks;
    for (int power = qFloor(std::log10(range.lower)); power <= qCeil(std::log10(range.upper));
         power += 1 + qFloor(decades / 5)) {
      ticks << std::pow(10, power);
      const double decade = ticks.back();
      if (decades >= 1 && decades < 1.7) ticks << 2 * decade << 5 * decade;
      if (decades >= 1.7 && decades < 2.2) ticks << 3 * decade;
      if (decades < 1) ticks << 2 * decade << 3 * decade << 5 * decade << 7 * decade;
    }
    return ticks;
  }
};

// Sets the largest tick count at which the numbers of a horizontal axis of `axisWidth` pixels stay apart.
// Returns the width of the widest number, which depends on the count through its decimal places.
int fitTickCount(const QCPAxis& axis, int axisWidth, const QFontMetrics& metrics) {
  constexpr int kMinTickCount = 2;
  constexpr int kMaxTickCount = 7;
  const QLocale locale = axis.parentPlot()->locale();
  int labelWidth = 0;
  for (int tickCount = kMaxTickCount; tickCount >= kMinTickCount; --tickCount) {
    QVector<double> ticks;
    axis.ticker()->setTickCount(tickCount);
    axis.ticker()->generate(axis.range(), locale, 'g', axis.numberPrecision(), ticks, nullptr, nullptr);
    labelWidth = 0;
    for (const double tick : std::as_const(ticks))
      labelWidth =
          std::max(labelWidth, metrics.horizontalAdvance(locale.toString(tick, 'g', axis.numberPrecision())));
    if (tickCount * (2 * metrics.height() + 3 * labelWidth / 2) <= axisWidth) break;
  }
  return labelWidth;
}

// Omits the NaN values that interrupt a line.
CurveSource copyGraphData(const QCPGraph& graph) {
  return [data = *graph.data()](const std::stop_token&) -> CurveReader {
    return [data, index = 0]() mutable -> std::optional<CurveSample> {
      while (index < data.size()) {
        const QCPGraphData& point = *data.at(index++);
        if (!std::isnan(point.value)) return CurveSample{point.key, point.value};
      }
      return std::nullopt;
    };
  };
}

}  // namespace

Plot::Plot(QWidget* parent) : QCustomPlot(parent) {
  setLocale(QLocale());
  setFocusPolicy(Qt::NoFocus);
  setAttribute(Qt::WA_NoMousePropagation, false);  // right clicks propagate to the window
  setPlottingHint(QCP::phFastPolylines);
  for (QCPAxis* axis : {xAxis, yAxis}) {
    axis->setSubTicks(false);
    axis->setTickLength(0, 3);
    axis->setNumberPrecision(9);
  }
  setAutoAddPlottableToLegend(false);
  plotLayout()->setAutoMargins(QCP::msNone);
  new PaintedLayerable(this, "grid", [this](QCPPainter& painter) { paintMarkerLines(painter); });
  new PaintedLayerable(this, "legend", [this](QCPPainter& painter) { paintDecorations(painter); });
}

void Plot::setLegend(const QList<QCPAbstractPlottable*>& entries) {
  legendEntries_ = {entries.begin(), entries.end()};
}

void Plot::addSeriesPart(QCPAbstractPlottable* series, QCPAbstractPlottable* part) {
  part->setProperty(kSeriesProperty, QVariant::fromValue<QObject*>(series));
}

QList<QCPAbstractPlottable*> Plot::listSeries() const {
  QList<QCPAbstractPlottable*> series(legendEntries_.begin(), legendEntries_.end());
  series.removeAll(nullptr);
  for (QCPAbstractPlottable* each : series.isEmpty() ? mPlottables : QList<QCPAbstractPlottable*>()) {
    if (!each->name().isEmpty() && !each->property(kSeriesProperty).isValid() &&
        each->interface1D() != nullptr && each->interface1D()->dataCount() > 0)
      series << each;
  }
  return series;
}

QFont Plot::getTextFont() const { return isExporting_ ? getFigureFont() : getFont(TextRole::Caption); }

Colours Plot::getColours() const {
  return isExporting_ ? Colours::getLight() : Colours::fromPalette(palette());
}

QMargins Plot::layOutDecorations(QSizeF size) {
  // The fractions of the height that they may take, unless it grows to fit them.
  const bool hasFixedHeight = !isExporting_ || style_.inches.height() > 0;
  const auto computeMaxHeight = [&](double fraction) {
    return hasFixedHeight ? fraction * size.height() : qInf();
  };
  std::vector<MarkerLabels::Marker> labelled;
  for (const auto& [x, text] : markers_) {
    if (style_.editMarkers == EditMarkers::Labels && !text.isEmpty() && xAxis->range().contains(x))
      labelled.push_back({(x - xAxis->range().lower) / xAxis->range().size(), x, text});
  }
  markerLabels_ = {std::move(labelled), getTextFont(), {size.width(), computeMaxHeight(0.25)}};
  QMargins margins(0, qCeil(markerLabels_.getLabelHeight()), 0, qCeil(markerLabels_.getKeyHeight()));

  QList<QCPAbstractPlottable*> entries;
  for (QCPAbstractPlottable* entry : std::as_const(legendEntries_)) {
    if (style_.withLegend && entry != nullptr && entry->visible() && !entry->name().isEmpty())
      entries << entry;
  }
  // On screen, a long legend would take too much of a flat plot's height.
  if (!isExporting_)
    style_.legendPosition =
        entries.size() > 4 && size.width() > 2 * size.height() ? LegendPosition::Right : LegendPosition::Top;
  const LegendPosition position = style_.legendPosition;
  const bool isHorizontal = position == LegendPosition::Top || position == LegendPosition::Bottom;
  const QSizeF maxSize = isHorizontal
                             ? QSizeF(size.width() - spacing::kMedium, computeMaxHeight(0.35))
                             : QSizeF(size.width() * (position == LegendPosition::Right ? 0.4 : 0.6),
                                      computeMaxHeight(position == LegendPosition::Right ? 0.95 : 0.7));
  legend_ = {entries, getTextFont(), maxSize, !isHorizontal};
  if (entries.isEmpty()) return margins;
  const QSize extent = legend_.getSize().toSize() + QSize(spacing::kTiny, spacing::kTiny);
  return margins + QMargins(0, position == LegendPosition::Top ? extent.height() : 0,
                            position == LegendPosition::Right ? extent.width() : 0,
                            position == LegendPosition::Bottom ? extent.height() : 0);
}

void Plot::paintMarkerLines(QCPPainter& painter) const {
  if (style_.editMarkers == EditMarkers::None) return;
  painter.setPen(QPen(getColours().muted, 0, Qt::DashLine));
  for (const auto& [x, text] : markers_) {
    const double pixel = xAxis->coordToPixel(x);
    if (xAxis->range().contains(x))
      painter.drawLine(QLineF(pixel, axisRect()->top(), pixel, axisRect()->bottom()));
  }
}

void Plot::paintDecorations(QCPPainter& painter) const {
  const QRectF area = viewport();
  const QRectF axes = axisRect()->rect();
  markerLabels_.paint(painter, area, axes, getColours());
  QRectF box({}, legend_.getSize());
  if (box.isEmpty()) return;
  const QRectF inside = axes.adjusted(spacing::kSmall, spacing::kTiny, -spacing::kTiny, -spacing::kSmall);
  const double left = std::min(axes.left(), area.right() - box.width() - spacing::kTiny);
  const std::array<QPointF, kLegendPositionNames.size()> corners{
      QPointF(left, spacing::kTiny),
      {left, area.bottom() - markerLabels_.getKeyHeight() - box.height() - spacing::kTiny},
      {area.right() - box.width() - spacing::kTiny, axes.top()},
      inside.topLeft(),
      {inside.right() - box.width(), inside.top()},
      {inside.left(), inside.bottom() - box.height()},
      {inside.right() - box.width(), inside.bottom() - box.height()}};
  box.moveTopLeft(corners.at(static_cast<std::size_t>(style_.legendPosition)));
  if (style_.legendPosition > LegendPosition::Right)
    painter.fillRect(box, makeTranslucent(getColours().background, 0.85));
  legend_.paint(painter, box.topLeft(), getColours());
}

QStringList Plot::wrapRowNames(double width) const {
  QStringList names;
  for (const QString& name : rowNames_) names << wrapText(name, QFontMetricsF(getTextFont()), 0.45 * width);
  return names;
}

void Plot::setRowNames(const QStringList& names) {
  rowNames_ = names;
  yAxis->setRangeReversed(true);
  yAxis->grid()->setVisible(false);
  yAxis->setRange(0.4, static_cast<double>(names.size()) + 0.6);
}

void Plot::updateLayout() {
  const QMargins margins = layOutDecorations(viewport().size());
  plotLayout()->setMargins(margins);
  const QSize size = viewport().size().shrunkBy(margins);
  if (!rowNames_.isEmpty()) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (int row = 0; const QString& name : wrapRowNames(viewport().width())) ticker->addTick(++row, name);
    yAxis->setTicker(ticker);
  }
  const QFontMetrics metrics(getTextFont());
  const int axesWidth = rowNames_.isEmpty() ? size.width() - 4 * metrics.height() : size.width() * 2 / 3;
  const int labelWidth = fitTickCount(*xAxis, axesWidth, metrics);
  yAxis->ticker()->setTickCount(std::clamp(size.height() / (3 * metrics.height()) - 1, 2, 6));
  axisRect()->setMinimumMargins(
      {spacing::kTiny, spacing::kSmall, std::max(spacing::kMedium, labelWidth / 2 + 2), spacing::kTiny});
  QCustomPlot::updateLayout();
}

void Plot::setLogarithmic(bool logarithmic) {
  if (logarithmic == isLogarithmic()) return;
  yAxis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  yAxis->setTicker(logarithmic ? QSharedPointer<DecadeTicker>::create()
                               : QSharedPointer<QCPAxisTicker>::create());
}

QSharedPointer<QCPAxisTicker> Plot::makeIntegerTicker() { return QSharedPointer<StepTicker>::create(); }

QCPItemStraightLine* Plot::addVerticalLine(const QString& layerName) {
  auto* line = new QCPItemStraightLine(this);
  line->setLayer(layerName);
  line->setAntialiased(false);
  for (QCPItemPosition* point : line->positions()) point->setTypeY(QCPItemPosition::ptAxisRectRatio);
  return line;
}

void Plot::moveVerticalLine(QCPItemStraightLine* line, double x) {
  line->point1->setCoords(x, 0);
  line->point2->setCoords(x, 1);
}

void Plot::applyColours(const Colours& colours) {
  setBackground(QBrush(colours.background));
  for (QCPAxis* axis : {xAxis, yAxis}) {
    const QPen axisPen = isExporting_ ? QPen(colours.muted, 0) : QPen(Qt::NoPen);
    axis->setBasePen(axisPen);
    axis->setTickPen(axisPen);
    axis->setTickLabelFont(getTextFont());
    axis->setLabelFont(getTextFont());
    axis->setTickLabelColor(colours.muted);
    axis->setLabelColor(isExporting_ ? colours.foreground : colours.muted);
    axis->grid()->setPen(QPen(colours.grid, 0));
    axis->grid()->setZeroLinePen(QPen(colours.grid, 0));
  }
  if (!rowNames_.isEmpty()) {
    yAxis->setTickLabelColor(colours.foreground);
  } else if (!isExporting_) {
    xAxis->grid()->setPen(Qt::NoPen);
    xAxis->grid()->setZeroLinePen(Qt::NoPen);
  }
}

double Plot::computeHeight(double width) const {
  if (rowNames_.isEmpty()) return std::clamp(0.62 * width, 14 * getLineHeight(), 22 * getLineHeight());
  qsizetype maxBreakCount = 0;
  for (const QString& name : wrapRowNames(width)) maxBreakCount = std::max(maxBreakCount, name.count('\n'));
  return (4.5 + (1.4 + static_cast<double>(maxBreakCount)) * static_cast<double>(rowNames_.size())) *
         getLineHeight();
}

Figure::CsvProducer Plot::makeCsvProducer() const {
  std::vector<std::pair<std::string, CurveSource>> series;
  for (int i = 0; i < graphCount(); ++i) {
    series.emplace_back(formatCsvText(graph(i)->name().toStdString()),
                        csvSources_.contains(graph(i)) ? csvSources_.at(graph(i)) : copyGraphData(*graph(i)));
  }
  return [series, x = xAxis->label().toStdString(), y = yAxis->label().toStdString()](
             std::ostream& stream, const ExecutionContext& context) {
    stream << fmt::format("series,{},{}\n", formatCsvText(x), formatCsvText(y));
    for (const auto& [name, source] : series) {
      const CurveReader readSample = source(context.stopToken);
      while (const std::optional<CurveSample> sample = readSample())
        stream << fmt::format("{},{},{}\n", name, sample->x, sample->y);
    }
  };
}

Figure::Parts Plot::describeParts() const {
  const auto describeAxis = [](const QCPAxis* axis) {
    return Figure::Parts::Axis{axis->label(), std::pair(axis->range().lower, axis->range().upper)};
  };
  Figure::Parts parts{
      describeAxis(xAxis), describeAxis(yAxis), {}, !legendEntries_.isEmpty(), !markers_.empty()};
  if (!rowNames_.isEmpty()) parts.yAxis->range.reset();
  for (const QCPAbstractPlottable* series : listSeries())
    parts.series.push_back({series->name(), getPlottableColour(*series)});
  return parts;
}

Figure Plot::makeFigure(const QString& name, const QString& title) {
  Figure figure{.name = name,
                .title = title,
                .computeHeight = [](double) { return 0.0; },
                .paint = [this](const Figure::PaintContext& context) { paintFigure(context); },
                .makeCsv = makeCsvProducer(),
                .hasLegend = !legendEntries_.isEmpty(),
                .note = formatNote()};
  figure.computeStyledHeight = [this](double width, const FigureStyle& style) {
    double height = 0;
    runInExportState(style, {width, qInf()}, [&] {
      const QMargins margins = layOutDecorations({std::floor(width), 0});
      const double legendHeight =
          style.legendPosition < LegendPosition::Right ? 0 : legend_.getSize().height() + 4 * getLineHeight();
      height = std::max(computeHeight(width), legendHeight) + margins.top() + margins.bottom();
    });
    return height;
  };
  runInExportState({}, {qInf(), qInf()}, [&] { figure.parts = describeParts(); });
  return figure;
}

void Plot::runInExportState(const FigureStyle& style, QSizeF size, const std::function<void()>& action) {
  // The cached tick labels have the sizes of the screen's font.
  const auto restore = qScopeGuard([this, hints = plottingHints()] {
    setPlottingHints(hints);
    layer("overlay")->setVisible(true);
    refreshColours();
    if (isVisible()) replot(rpQueuedReplot);
  });
  setPlottingHint(QCP::phCacheLabels, false);
  layer("overlay")->setVisible(false);
  const QScopedValueRollback exportingGuard(isExporting_, true);
  const QScopedValueRollback styleGuard(style_, style);
  applyColours(Colours::getLight());

  PlotEdits edits;
  for (QCPAbstractPlottable* series : listSeries()) {
    const auto found = style.series.find(series->name());
    if (found == style.series.end()) continue;
    for (QCPAbstractPlottable* each : std::as_const(mPlottables)) {
      if (each == series || each->property(kSeriesProperty).value<QObject*>() == series)
        edits.editPlottable(each, found->second);
    }
  }
  // A label is centred on its axis, which is shorter than the figure.
  const QSizeF innerSize = size.shrunkBy(layOutDecorations(size));
  const double line = getLineHeight();
  edits.editAxis(xAxis, style.xAxis,
                 rowNames_.isEmpty() ? innerSize.width() - 3 * line : innerSize.width() / 2);
  edits.editAxis(yAxis, rowNames_.isEmpty() ? style.yAxis : FigureStyle::Axis{style.yAxis.label},
                 innerSize.height() - 2.5 * line);
  action();
}

void Plot::paintFigure(const Figure::PaintContext& context) {
  FigureStyle style = context.style != nullptr ? *context.style : FigureStyle();
  style.withLegend = context.withLegend;
  Recorder recorder(context.area.size());
  runInExportState(style, context.area.size(), [&] {
    QCPPainter painter(&recorder);
    painter.setMode(QCPPainter::pmVectorized);
    toPainter(&painter, qFloor(context.area.width()), qFloor(context.area.height()));
  });
  context.painter.translate(context.area.topLeft());
  recorder.takeDrawing().replay(context.painter);
}

Figure attachOwner(const std::shared_ptr<Plot>& plot, Figure figure) {
  figure.paint = [plot, paint = figure.paint](const Figure::PaintContext& context) { paint(context); };
  return figure;
}

void Plot::changeEvent(QEvent* event) {
  QCustomPlot::changeEvent(event);
  if (event->type() != QEvent::PaletteChange && event->type() != QEvent::FontChange) return;
  refreshColours();
  replot(rpQueuedReplot);
}

}  // namespace tourlab::ui
