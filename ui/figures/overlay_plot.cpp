#include "ui/figures/overlay_plot.h"

#include <fmt/format.h>

#include <set>

#include "core/formats/csv_cells.h"
#include "core/formats/delimited.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

// Each series has a graph for the band's lower edge, one for its upper edge and one for the line.
constexpr int kGraphsPerSeries = 3;
constexpr int kMaxReadoutCount = 12;

// Ticks at given positions. It leaves out a label that would touch the previous one.
class MarkerTicker final : public QCPAxisTickerText {
 public:
  explicit MarkerTicker(const QCPAxis* axis) : axis_(axis) {}

 private:
  QVector<QString> createLabelVector(const QVector<double>& positions, const QLocale& locale, QChar format,
                                     int precision) override {
    QVector<QString> labels = QCPAxisTickerText::createLabelVector(positions, locale, format, precision);
    const QFontMetricsF metrics(axis_->tickLabelFont());
    const double pixelsPerUnit = 0.8 * axis_->parentPlot()->viewport().width() / axis_->range().size();
    double previousRight = -qInf();
    for (qsizetype i = 0; i < labels.size(); ++i) {
      const double halfWidth = (metrics.horizontalAdvance(labels[i]) + spacing::kTiny) / 2;
      if (positions[i] * pixelsPerUnit - halfWidth < previousRight) {
        labels[i].clear();
      } else {
        previousRight = positions[i] * pixelsPerUnit + halfWidth;
      }
    }
    return labels;
  }

  const QCPAxis* axis_;
};

}  // namespace

OverlayPlot::OverlayPlot() : crosshair_(addVerticalLine("overlay")), readout_(new QCPItemText(this)) {
  setMinimumSize(metrics::kPanelWidth, metrics::kPanelWidth / 2);
  setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
  addLayer("bands", layer("main"), limBelow);
  readout_->setLayer("overlay");
  readout_->position->setType(QCPItemPosition::ptAbsolute);
  readout_->setTextAlignment(Qt::AlignLeft);
  readout_->setPadding({6, 3, 6, 3});
  showCrosshair({});
  refreshColours();

  connect(this, &QCustomPlot::mouseWheel, this, [this] { followsData_ = false; });
  connect(this, &QCustomPlot::mouseDoubleClick, this, [this](const QMouseEvent* event) {
    if (const std::optional<std::size_t> index = findSeries(event->position())) {
      emit seriesActivated(*index);
      return;
    }
    followsData_ = true;
    fitAxes();
  });
}

void OverlayPlot::setSeries(std::vector<Series> series, const QString& xLabel, const QString& yLabel,
                            bool logarithmic) {
  followsData_ |= xLabel != xAxis->label() || yLabel != yAxis->label() || logarithmic != isLogarithmic();
  series_ = std::make_shared<const std::vector<Series>>(std::move(series));
  xAxis->setLabel(xLabel);
  yAxis->setLabel(yLabel);
  setLogarithmic(logarithmic);
  setLegend({});
  clearGraphs();
  QList<QCPAbstractPlottable*> legendEntries;
  const auto markerTicker = QSharedPointer<MarkerTicker>::create(xAxis);
  for (const Series& each : *series_) {
    QCPGraph* lower = addGraph();
    QCPGraph* upper = addGraph();
    upper->setChannelFillGraph(lower);
    upper->setLayer("bands");
    upper->setAntialiasedFill(false);
    QCPGraph* line = addGraph();
    line->setName(each.name);
    addSeriesPart(line, upper);
    if (!each.isReferenceLine || !logarithmic || each.line.getPoints().front().y > 0) legendEntries << line;
    for (const CurvePoint& point : each.hasMarkers ? each.line.getPoints() : std::vector<CurvePoint>())
      markerTicker->addTick(point.x, formatLength(point.x));
  }
  const bool hadMarkerTicks = !xAxis->ticker().dynamicCast<QCPAxisTickerText>().isNull();
  if (!markerTicker->ticks().isEmpty()) {
    xAxis->setTicker(markerTicker);
  } else if (hadMarkerTicks) {
    xAxis->setTicker(QSharedPointer<QCPAxisTicker>::create());
  }
  setLegend(legendEntries);
  refreshColours();
  fitAxes();
}

void OverlayPlot::applyColours(const Colours& colours) {
  Plot::applyColours(colours);
  constexpr std::array<Qt::PenStyle, kDashPatternCount> kStyles{Qt::SolidLine, Qt::DashLine, Qt::DotLine};
  constexpr std::array kReferenceStyles{Qt::DashDotLine, Qt::DotLine, Qt::DashLine, Qt::DashDotDotLine};
  // Thick, antialiased or dashed lines are slow with many points, and noise hides the style anyway.
  constexpr std::size_t kMaxFinePoints = 1000;
  constexpr std::size_t kMaxFineSeriesCount = 24;
  for (int i = 0, referenceLineCount = 0; i < std::ssize(getSeries()); ++i) {
    const Series& series = getSeries()[i];
    const std::size_t appearance = series.appearance.value_or(i);
    const QColor colour = series.colour.isValid() ? colours.adaptSeriesColour(series.colour)
                                                  : colours.getSeriesColour(appearance);
    const bool isFine = series.line.getPoints().size() <= kMaxFinePoints &&
                        (isExporting() || series_->size() <= kMaxFineSeriesCount);
    const double lineWidth = 1.6 * (isExporting() ? 1 : getLineScale());
    QCPGraph* line = graph(kGraphsPerSeries * i + 2);
    line->setPen(QPen(colour, isFine ? lineWidth : 0,
                      kStyles[isFine ? appearance / Colours::kSeriesColours % kStyles.size() : 0]));
    if (series.isReferenceLine) {
      line->setPen(QPen(series.solver ? colours.getSolverColour(*series.solver) : colours.muted, lineWidth,
                        kReferenceStyles[referenceLineCount++ % kReferenceStyles.size()], Qt::FlatCap));
    }
    line->setAntialiased(isFine || series_->size() <= 4);
    line->setScatterStyle(series.hasMarkers || series.line.getPoints().size() == 1
                              ? QCPScatterStyle(QCPScatterStyle::ssDisc, 5)
                              : QCPScatterStyle());
    graph(kGraphsPerSeries * i)->setPen(Qt::NoPen);
    graph(kGraphsPerSeries * i + 1)->setPen(Qt::NoPen);
    graph(kGraphsPerSeries * i + 1)->setBrush(makeTranslucent(colour, 0.16));
  }
  readout_->setFont(getFont(TextRole::Caption));
  crosshair_->setPen(QPen(colours.muted, 0));
  readout_->setColor(colours.foreground);
  readout_->setBrush(colours.background);
  readout_->setPen(QPen(colours.muted, 0));
}

QString OverlayPlot::formatNote() const {
  std::set<std::size_t> counts;
  for (const Series& each : *series_) {
    if (!each.isReferenceLine) counts.insert(each.seedCount);
  }
  if (counts.empty() || *counts.rbegin() == 1) return {};
  return tr("Lines and bands: the mean and range of %1 seeds.")
      .arg(counts.size() == 1 ? QString::number(*counts.begin())
                              : tr("%1 to %2").arg(*counts.begin()).arg(*counts.rbegin()));
}

std::optional<std::size_t> OverlayPlot::findSeries(QPointF pixel) const {
  std::optional<std::size_t> nearest;
  double minDistance = spacing::kSmall;
  for (std::size_t i = 0; i < series_->size(); ++i) {
    const double distance =
        graph(static_cast<int>(kGraphsPerSeries * i + 2))->selectTest(pixel, /*onlySelectable=*/false);
    if (getSeries()[i].isReferenceLine || distance < 0 || distance >= minDistance) continue;
    minDistance = distance;
    nearest = i;
  }
  return nearest;
}

void OverlayPlot::updateLayout() {
  downsampleGraphs();
  Plot::updateLayout();
}

Figure::CsvProducer OverlayPlot::makeCsvProducer() const {
  return [all = series_, x = xAxis->label().toStdString(), y = yAxis->label().toStdString()](
             std::ostream& stream, const ExecutionContext& context) {
    stream << fmt::format("series,{},{},least,greatest\n", formatCsvText(x), formatCsvText(y));
    for (const Series& series : *all) {
      const auto writeRow = [&, name = formatCsvText(series.name.toStdString())](const CurveSample& sample) {
        stream << fmt::format("{},{},{},{},{}\n", name, sample.x, sample.y, formatCsvNumber(sample.minY),
                              formatCsvNumber(sample.maxY));
      };
      if (series.source) {
        const CurveReader readSample = series.source(context.stopToken);
        while (const std::optional<CurveSample> sample = readSample()) writeRow(*sample);
      } else {
        for (const CurvePoint& point : series.line.getPoints())
          writeRow({point.x, point.y, series.lowerEdge.interpolateValue(point.x),
                    series.upperEdge.interpolateValue(point.x)});
      }
    }
  };
}

void OverlayPlot::downsampleGraphs() {
  const int width = std::max(viewport().width(), minimumWidth());
  const QCPRange range = xAxis->range();
  // Drawing dominates the time, so with many series a bucket is two pixels wide.
  const int buckets = series_->size() > kMaxReadoutCount ? width / 2 : width;
  for (int index = 0; const Series& each : *series_) {
    for (const Curve* curve : {&each.lowerEdge, &each.upperEdge, &each.line}) {
      QVector<QCPGraphData> points;
      for (const auto& [x, y] : curve->downsample(
               range.lower, range.upper, curve == &each.line ? buckets : width / (isExporting() ? 2 : 6))) {
        if (y > 0 || !isLogarithmic()) points.emplace_back(x, y);
      }
      graph(index)->setAdaptiveSampling(false);
      graph(index++)->data()->set(points, /*alreadySorted=*/true);
    }
  }
}

void OverlayPlot::fitAxes() {
  if (followsData_) {
    double last = 0;
    for (const Series& each : *series_)
      last = std::max(last, each.line.isEmpty() ? 0 : each.line.getPoints().back().x);
    xAxis->setRange(0, last > 0 ? 1.02 * last : 1);
    if (const auto ticker = xAxis->ticker().dynamicCast<QCPAxisTickerText>()) {
      const double first = ticker->ticks().firstKey();
      const double margin = last > first ? 0.04 * (last - first) : 1;
      xAxis->setRange(first - margin, last + margin);
    }
    downsampleGraphs();
    yAxis->setRange(1, 10);
    yAxis->rescale();
    yAxis->scaleRange(1.08);
  }
  replot(rpQueuedReplot);
}

void OverlayPlot::showCrosshair(std::optional<QPointF> pixel) {
  crosshair_->setVisible(pixel.has_value());
  readout_->setVisible(pixel.has_value());
  if (pixel) {
    const double x = xAxis->pixelToCoord(pixel->x());
    std::vector<std::pair<double, QString>> values;
    for (const Series& each : *series_) {
      if (each.isReferenceLine || !each.line.interpolateValue(x)) continue;
      // The readout shows the nearest sample, never an interpolated value.
      const auto& points = each.line.getPoints();
      auto point = std::ranges::lower_bound(points, x, {}, &CurvePoint::x);
      if (point != points.begin() && x - point[-1].x < point->x - x) --point;
      values.emplace_back(point->y, tr("at %1: %2").arg(formatLength(point->x), each.name));
    }
    // Keep the series nearest to the mouse, in descending order of value.
    std::ranges::sort(values, {}, [&](const auto& value) {
      return std::abs(yAxis->coordToPixel(value.first) - pixel->y());
    });
    values.resize(std::min<std::size_t>(values.size(), kMaxReadoutCount));
    std::ranges::sort(values, std::greater());
    QString text = yAxis->label();
    for (const auto& [value, name] : values) text += '\n' + QLocale().toString(value, 'g', 5) + ' ' + name;
    const bool isRight = pixel->x() > axisRect()->center().x();
    const bool isLow = pixel->y() > axisRect()->center().y();
    readout_->setText(text);
    readout_->setPositionAlignment((isRight ? Qt::AlignRight : Qt::AlignLeft) |
                                   (isLow ? Qt::AlignBottom : Qt::AlignTop));
    readout_->position->setCoords(*pixel + QPointF(isRight ? -14 : 14, 0));
    moveVerticalLine(crosshair_, x);
  }
  layer("overlay")->replot();
}

void OverlayPlot::mouseMoveEvent(QMouseEvent* event) {
  followsData_ &= event->buttons() == Qt::NoButton;
  Plot::mouseMoveEvent(event);
  showCrosshair(!series_->empty() && axisRect()->rect().contains(event->pos())
                    ? std::optional(event->position())
                    : std::nullopt);
}

void OverlayPlot::leaveEvent(QEvent* /*event*/) { showCrosshair({}); }

}  // namespace tourlab::ui
