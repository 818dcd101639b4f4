#include "ui/train/live_plot.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

using Style = LivePlot::Series::Style;

constexpr double kMinStepSpan = 10;
constexpr double kZoomFactor = 0.8;
constexpr int kLegendLineWidth = 14;

// At most about `maxCount` multiples of 1, 2 or 5 times a power of ten.
std::vector<double> computeLinearTicks(double lower, double upper, double maxCount, double minInterval = 0) {
  const double exactInterval = std::max(minInterval, (upper - lower) / std::max(1.5, maxCount));
  double interval = std::pow(10, std::floor(std::log10(exactInterval)));
  for (const double factor : {2.0, 2.5, 2.0}) interval *= interval < exactInterval ? factor : 1;
  std::vector<double> ticks;
  const double first = std::ceil(lower / interval);
  for (int i = 0; i <= (upper - lower) / interval && (first + i) * interval <= upper; ++i)
    ticks.push_back((first + i) * interval + 0.0);
  return ticks;
}

bool hasMarkerLabels(const std::map<double, QString>& markers) {
  return std::ranges::any_of(markers, [](const auto& marker) { return !marker.second.isEmpty(); });
}

QPen makePen(const LivePlot::Series& series, const Colours& colours) {
  const QColor colour = colours.adaptSeriesColour(series.colour);
  if (series.style == Style::Reference) return {colour, getLineScale(), Qt::DashLine, Qt::FlatCap};
  return {colour, (series.style == Style::Main ? 2 : 1.2) * std::max(getInterfaceScale(), getLineScale()),
          Qt::SolidLine, Qt::RoundCap, Qt::BevelJoin};
}

}  // namespace

LivePlot::LivePlot(const QString& name, const QString& description) {
  setWidgetNames(this, name, description);
  setMouseTracking(true);
  setFocusPolicy(Qt::TabFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

QSize LivePlot::minimumSizeHint() const { return QSize(2, 3) * fontMetrics().height(); }

void LivePlot::setContent(Content content) {
  content_ = std::move(content);
  update();
}

void LivePlot::resetZoom() {
  zoomedRange_.reset();
  update();
}

LivePlot::Range LivePlot::getFullStepRange() const {
  double lastStep = std::max(kMinStepSpan, content_.lastStep);
  for (const Series& series : content_.series) {
    if (!series.points.empty()) lastStep = std::max(lastStep, series.points.back().x);
  }
  return {0, lastStep};
}

void LivePlot::setZoomedRange(Range range) {
  const double lastStep = getFullStepRange().upper;
  const double span = std::max(kMinStepSpan, range.upper - range.lower);
  const double lower = std::clamp(range.lower, 0.0, std::max(0.0, lastStep - span));
  zoomedRange_ = span < lastStep ? std::optional<Range>({lower, lower + span}) : std::nullopt;
  update();
}

void LivePlot::scaleStepRange(double centre, double factor) {
  const auto [lower, upper] = getStepRange();
  setZoomedRange({std::lerp(centre, lower, factor), std::lerp(centre, upper, factor)});
}

LivePlot::Summaries LivePlot::summariseSeries() const {
  Summaries summaries;
  const auto [lower, upper] = stepRange_;
  for (const Series& series : content_.series) {
    StepCurve::Summary& summary = summaries.emplace_back();
    if (series.steps) {
      summary = series.steps->summarise(lower - content_.stepOffset, upper - content_.stepOffset, width());
      for (auto* points : {&summary.raw, &summary.smoothed}) {
        for (CurvePoint& point : *points) point.x += content_.stepOffset;
      }
    } else if (series.style == Style::Reference) {
      const auto [start, value] = series.points.front();
      if (start < upper) summary.smoothed = {{std::max(start, lower), value}, {upper, value}};
    } else {
      auto first = std::ranges::lower_bound(series.points, lower, {}, &CurvePoint::x);
      auto last = std::ranges::upper_bound(series.points, upper, {}, &CurvePoint::x);
      if (first != series.points.begin()) --first;
      if (last != series.points.end()) ++last;
      summary.smoothed.assign(first, last);
      if (last - first > width())
        summary.smoothed = Curve(summary.smoothed).downsample(lower, upper + 1, width() / 2);
    }
  }
  return summaries;
}

double LivePlot::toAxisUnits(double value) const {
  return content_.isLogarithmic ? std::log10(value) : value;
}

std::optional<LivePlot::Range> LivePlot::computeValueRange(const Summaries& summaries) const {
  Range range{INFINITY, -INFINITY};
  for (const StepCurve::Summary& summary : summaries) {
    for (const auto* points : {&summary.raw, &summary.smoothed}) {
      for (const CurvePoint& point : *points) {
        if (const double value = toAxisUnits(point.y); std::isfinite(value))
          range = {std::min(range.lower, value), std::max(range.upper, value)};
      }
    }
  }
  if (range.lower > range.upper) return std::nullopt;
  const double minSpan = content_.isLogarithmic ? 0.5 : 1e-3 * std::max(1.0, std::abs(range.upper));
  const double span = range.upper - range.lower;
  const double margin = std::max(0.05 * span, (minSpan - span) / 2);
  return Range{range.lower - margin, range.upper + margin};
}

// A value that a logarithmic axis cannot show is drawn at the bottom.
QPointF LivePlot::toPixel(CurvePoint point) const {
  const double value = content_.isLogarithmic && point.y <= 0 ? valueRange_.lower : toAxisUnits(point.y);
  return {area_.left() + area_.width() * (point.x - stepRange_.lower) / (stepRange_.upper - stepRange_.lower),
          area_.bottom() -
              area_.height() * (value - valueRange_.lower) / (valueRange_.upper - valueRange_.lower)};
}

double LivePlot::toStep(double pixelX) const {
  return std::lerp(stepRange_.lower, stepRange_.upper,
                   (pixelX - area_.left()) / std::max(1.0, area_.width()));
}

QString LivePlot::formatValue(double value, int digitCount) const {
  return locale().toString(value, 'g', digitCount) + content_.unit;
}

std::vector<double> LivePlot::computeValueTicks() const {
  const double maxCount = area_.height() / (2.2 * fontMetrics().height());
  if (!content_.isLogarithmic) return computeLinearTicks(valueRange_.lower, valueRange_.upper, maxCount);
  const double countPerDecade = maxCount / (valueRange_.upper - valueRange_.lower);
  const std::vector<double> factors = countPerDecade >= 7   ? std::vector<double>{1, 1.5, 2, 3, 5, 7}
                                      : countPerDecade >= 3 ? std::vector<double>{1, 2, 5}
                                      : countPerDecade >= 2 ? std::vector<double>{1, 3}
                                                            : std::vector<double>{1};
  std::vector<double> ticks;
  for (int power = qFloor(valueRange_.lower); power <= valueRange_.upper;
       power += std::max(1, qRound(1 / countPerDecade))) {
    for (const double factor : factors) {
      const double position = power + std::log10(factor);
      if (position >= valueRange_.lower && position <= valueRange_.upper)
        ticks.push_back(factor * std::pow(10, power));
    }
  }
  return ticks;
}

// It also reduces `area_` by the tick labels, which a small plot omits.
void LivePlot::paintAxes(QPainter& painter, const Colours& colours) {
  const QFontMetricsF fontMetrics(painter.font());
  const double lineHeight = fontMetrics.height();
  if (area_.width() < 11 * lineHeight || area_.height() < 5 * lineHeight) return;
  area_.adjust(0, lineHeight / 4, 0, -lineHeight - spacing::kTiny);
  const std::vector<double> ticks = computeValueTicks();
  constexpr int kTickDigitCount = 6;
  double labelWidth = 0;
  for (const double tick : ticks)
    labelWidth = std::max(labelWidth, fontMetrics.horizontalAdvance(formatValue(tick, kTickDigitCount)));
  area_.setLeft(std::ceil(labelWidth) + spacing::kSmall);
  for (const double tick : ticks) {
    const double y = std::round(toPixel({0, tick}).y());
    painter.fillRect(QRectF(area_.left(), y, area_.width(), 1), colours.grid);
    painter.drawText(QRectF(0, y - lineHeight / 2, labelWidth + 1, lineHeight),
                     Qt::AlignRight | Qt::AlignVCenter, formatValue(tick, kTickDigitCount));
  }
  const double stepLabelWidth = fontMetrics.horizontalAdvance(formatCount(std::llround(stepRange_.upper)));
  for (const double tick : computeLinearTicks(stepRange_.lower, stepRange_.upper,
                                              area_.width() / (stepLabelWidth + 2.5 * lineHeight), 1)) {
    const QString text = formatCount(std::llround(tick));
    const double textWidth = fontMetrics.horizontalAdvance(text);
    painter.drawText(QPointF(std::min(toPixel({tick, 1}).x() - textWidth / 2, width() - textWidth - 1),
                             height() - fontMetrics.descent()),
                     text);
  }
}

// Short segments are much faster to stroke with antialiasing than one long path.
void LivePlot::paintCurve(QPainter& painter, const std::vector<CurvePoint>& points) const {
  const auto isDrawn = [&](std::size_t i) { return i < points.size() && !std::isnan(points[i].y); };
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (isDrawn(i) && isDrawn(i + 1)) painter.drawLine(toPixel(points[i]), toPixel(points[i + 1]));
  }
}

void LivePlot::paintSeries(QPainter& painter, const Summaries& summaries, const Colours& colours) const {
  const double dotRadius = scalePixels(metrics::kSwatchSize) / 3.0;
  painter.setClipRect(area_.adjusted(-dotRadius, -dotRadius, dotRadius + 1, dotRadius));
  for (std::size_t i = 0; i < summaries.size(); ++i) {
    painter.setPen(QPen(makeTranslucent(colours.adaptSeriesColour(content_.series[i].colour), 0.22), 0));
    paintCurve(painter, summaries[i].raw);
  }
  painter.setRenderHint(QPainter::Antialiasing);
  // The first series is drawn last, on top.
  for (std::size_t i = summaries.size(); i-- > 0;) {
    const Series& series = content_.series[i];
    const std::vector<CurvePoint>& points = summaries[i].smoothed;
    painter.setPen(makePen(series, colours));
    paintCurve(painter, points);
    if (points.empty() || (points.size() > 1 && (series.style != Style::Main || series.steps))) continue;
    painter.setBrush(painter.pen().color());
    painter.setPen(QPen(colours.background, 1.5));
    painter.drawEllipse(toPixel(points.back()), dotRadius, dotRadius);
  }
}

double LivePlot::paintLegend(QPainter& painter, const Colours& colours) const {
  if (!content_.valueText.isEmpty()) {
    painter.setFont(getFont(TextRole::Heading));
    painter.setPen(colours.foreground);
    drawTabularText(painter, QRectF(0, 0, width(), painter.fontMetrics().height()), Qt::AlignLeft,
                    content_.valueText);
    return painter.fontMetrics().height();
  }
  const QFontMetricsF fontMetrics(painter.font());
  QPointF position(0, 0);
  for (const Series& series : content_.series) {
    const int lineWidth = scalePixels(kLegendLineWidth);
    const QString name =
        fontMetrics.elidedText(series.name, Qt::ElideMiddle, width() - lineWidth - spacing::kSmall);
    const double entryWidth = lineWidth + spacing::kTiny + fontMetrics.horizontalAdvance(name);
    if (position.x() + entryWidth > width()) position = {0, position.y() + fontMetrics.height()};
    const QPointF start = position + QPointF(1, std::round(fontMetrics.height() / 2));
    painter.setPen(makePen(series, colours));
    painter.drawLine(start, start + QPointF(lineWidth - 2, 0));
    painter.setPen(colours.muted);
    painter.drawText(position + QPointF(lineWidth + spacing::kTiny, fontMetrics.ascent()), name);
    position.rx() += entryWidth + spacing::kMedium;
  }
  return position.y() + fontMetrics.height();
}

// The labels are above the axes. The latest ones have priority, and the readout names the others.
void LivePlot::paintMarkers(QPainter& painter, const Colours& colours) const {
  const QFontMetricsF fontMetrics(painter.font());
  double freeWidth = width();
  for (auto marker = content_.markers.end(); marker != content_.markers.begin();) {
    --marker;
    if (marker->first < stepRange_.lower || marker->first > stepRange_.upper) continue;
    const double x = std::round(toPixel({marker->first, 1}).x());
    painter.setPen(QPen(colours.muted, 1, Qt::DotLine));
    painter.drawLine(QLineF(x, area_.top() - spacing::kTiny, x, area_.bottom()));
    const QString text = fontMetrics.horizontalAdvance(marker->second) + spacing::kLarge <= freeWidth
                             ? marker->second
                             : marker->second.section(", ", 0, 0) + ", …";
    QRectF label(0, 0, fontMetrics.horizontalAdvance(text) + spacing::kLarge,
                 fontMetrics.height() + spacing::kTiny);
    if (marker->second.isEmpty() || label.width() > freeWidth || x > freeWidth) continue;
    label.moveBottomLeft(
        {std::clamp(x - label.width() / 2, 0.0, freeWidth - label.width()), area_.top() - spacing::kTiny});
    paintRoundedBox(painter, label, metrics::kIconSize, colours.page, colours.grid);
    painter.setPen(colours.foreground);
    painter.drawText(label, Qt::AlignCenter, text);
    freeWidth = label.left() - spacing::kTiny;
  }
}

void LivePlot::paintEvent(QPaintEvent* /*event*/) {
  const Colours colours = Colours::fromPalette(palette());
  QPainter painter(this);
  if (hasFocus()) paintRoundedBox(painter, rect(), metrics::kControlRadius, Qt::transparent, colours.blue);
  stepRange_ = getStepRange();
  const Summaries summaries = summariseSeries();
  const std::optional<Range> valueRange = computeValueRange(summaries);
  painter.setPen(colours.muted);
  if (!valueRange) {
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, content_.note);
    return;
  }
  valueRange_ = *valueRange;
  painter.setFont(getFont(TextRole::Caption));
  area_ = QRectF(rect()).adjusted(0, paintLegend(painter, colours) + spacing::kTiny, -spacing::kSmall,
                                  -spacing::kTiny);
  painter.setFont(getFont(TextRole::Caption));
  if (hasMarkerLabels(content_.markers))
    area_.adjust(0, painter.fontMetrics().height() + spacing::kSmall, 0, 0);
  painter.setPen(colours.muted);
  paintAxes(painter, colours);
  paintMarkers(painter, colours);
  paintSeries(painter, summaries, colours);
}

// It shows the nearest measured values, never interpolated or smoothed ones.
void LivePlot::showReadout(QPoint pixel) {
  const double step = std::round(toStep(pixel.x()));
  QStringList lines;
  for (const Series& series : content_.series) {
    std::optional<CurvePoint> nearest;
    if (const double ownStep = step - content_.stepOffset;
        series.steps && ownStep >= 1 && ownStep <= static_cast<double>(series.steps->getStepCount()))
      nearest = {step, series.steps->getValue(static_cast<std::size_t>(ownStep))};
    for (const CurvePoint& point : series.points) {
      if (!std::isnan(point.y) && (!nearest || std::abs(point.x - step) < std::abs(nearest->x - step)))
        nearest = point;
    }
    if (!nearest) continue;
    lines << series.name + ": " + formatValue(nearest->y, 4);
    if (series.style != Style::Reference)
      lines.back() += tr(" at step %1").arg(formatCount(std::llround(nearest->x)));
  }
  for (const auto& [markerStep, text] : content_.markers) {
    if (!text.isEmpty() && std::abs(toPixel({markerStep, 1}).x() - pixel.x()) < spacing::kSmall)
      lines << text;
  }
  if (lines.isEmpty() || !area_.contains(pixel)) {
    QToolTip::hideText();
  } else {
    QToolTip::showText(mapToGlobal(pixel), "<div style='white-space:pre'>" + lines.join('\n').toHtmlEscaped(),
                       this);
  }
}

void LivePlot::wheelEvent(QWheelEvent* event) {
  const double factor = std::pow(
      kZoomFactor, static_cast<double>(event->angleDelta().y()) / int{QWheelEvent::DefaultDeltasPerStep});
  scaleStepRange(toStep(event->position().x()), factor);
}

void LivePlot::keyPressEvent(QKeyEvent* event) {
  constexpr double kPanFraction = 0.1;
  const auto [lower, upper] = getStepRange();
  const int key = event->key();
  if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
    scaleStepRange((lower + upper) / 2, key == Qt::Key_Minus ? 1 / kZoomFactor : kZoomFactor);
  } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
    const double shift = (key == Qt::Key_Left ? -kPanFraction : kPanFraction) * (upper - lower);
    setZoomedRange({lower + shift, upper + shift});
  } else if (key == Qt::Key_Home) {
    resetZoom();
  } else {
    QWidget::keyPressEvent(event);
  }
}

void LivePlot::mousePressEvent(QMouseEvent* event) {
  dragStep_ = toStep(event->position().x());
  event->setAccepted(event->button() == Qt::LeftButton);
}

void LivePlot::mouseMoveEvent(QMouseEvent* event) {
  if (!event->buttons().testFlag(Qt::LeftButton)) {
    showReadout(event->pos());
    return;
  }
  const double shift = dragStep_ - toStep(event->position().x());
  setZoomedRange({stepRange_.lower + shift, stepRange_.upper + shift});
}

void LivePlot::mouseDoubleClickEvent(QMouseEvent* /*event*/) { resetZoom(); }

void LivePlot::leaveEvent(QEvent* /*event*/) { QToolTip::hideText(); }

}  // namespace tourlab::ui
