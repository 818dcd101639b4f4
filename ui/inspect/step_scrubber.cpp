#include "ui/inspect/step_scrubber.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

int getLineSpacing() { return QFontMetrics(getFont(TextRole::Caption)).height(); }

// The smallest of 1, 2, 5, 10, 20 and so on that is at least `minInterval`.
int selectTickInterval(double minInterval) {
  for (int power = 1;; power *= 10) {
    for (const int factor : {1, 2, 5}) {
      if (factor * power >= minInterval) return factor * power;
    }
  }
}

}  // namespace

StepScrubber::StepScrubber() {
  setOrientation(Qt::Horizontal);
  setFocusPolicy(Qt::StrongFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setMouseTracking(true);
  setRange(1, 2);
  connect(this, &QAbstractSlider::rangeChanged, this, [this] {
    constexpr int kMinPageStep = 10;
    constexpr int kMaxPageCount = 100;
    setPageStep(std::max(kMinPageStep, maximum() / kMaxPageCount));
    laneCache_ = {};
  });
}

void StepScrubber::setLanes(std::vector<Lane> lanes) {
  if (lanes.size() != lanes_.size()) updateGeometry();
  lanes_ = std::move(lanes);
  laneCache_ = {};
  update();
}

void StepScrubber::setMarkedStep(int step) {
  if (std::exchange(markedStep_, step) != step) update();
}

QSize StepScrubber::minimumSizeHint() const {
  return {metrics::kMinPanelWidth, (2 + std::max(2, static_cast<int>(lanes_.size()))) * getLineSpacing()};
}

QSize StepScrubber::sizeHint() const { return minimumSizeHint(); }

QRectF StepScrubber::getPlotArea() const {
  const QFontMetrics textMetrics(getFont(TextRole::Overline));
  int nameWidth = 0;
  for (const Lane& lane : lanes_) nameWidth = std::max(nameWidth, textMetrics.horizontalAdvance(lane.name));
  return QRectF(rect()).adjusted(nameWidth + spacing::kMedium, 0, -spacing::kMedium, -getLineSpacing());
}

QRectF StepScrubber::getLaneArea(std::size_t index) const {
  const QRectF area = getPlotArea();
  const double height = area.height() / static_cast<double>(lanes_.size());
  return {area.left(), static_cast<double>(index) * height + spacing::kTiny, area.width(),
          height - spacing::kTiny - 1};
}

double StepScrubber::getStepPosition(double step) const {
  const QRectF area = getPlotArea();
  return area.left() + (step - 0.5) * area.width() / maximum();
}

int StepScrubber::findStep(double x) const {
  const QRectF area = getPlotArea();
  return std::clamp(1 + static_cast<int>((x - area.left()) / area.width() * maximum()), 1, maximum());
}

// Returns at most one point for each pixel column, with the maximum or the mean of its steps.
QPolygonF StepScrubber::computeCurve(const std::vector<double>& values, const QRectF& area, double maxValue,
                                     bool usesMaximum) const {
  const auto groupSize = static_cast<std::size_t>(std::max(1.0, std::ceil(maximum() / area.width())));
  QPolygonF curve;
  for (std::size_t first = 0; first < values.size(); first += groupSize) {
    const auto group = std::span(values).subspan(first, std::min(groupSize, values.size() - first));
    const auto count = static_cast<double>(group.size());
    const double value =
        usesMaximum ? std::ranges::max(group) : std::reduce(group.begin(), group.end()) / count;
    curve << QPointF(area.left() + (static_cast<double>(first) + count / 2) * area.width() / maximum(),
                     area.bottom() - std::max(0.0, value) / maxValue * area.height());
  }
  return curve;
}

void StepScrubber::paintLanes(QPainter& painter, const Colours& colours) const {
  constexpr double kMinEntropyRange = 0.5;
  painter.setFont(getFont(TextRole::Overline));
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    const Lane& lane = lanes_[i];
    const QRectF area = getLaneArea(i);
    const bool isRegret = lane.kind == StepPlot::Kind::Regret;
    const QColor colour = isRegret                               ? colours.regret
                          : lane.kind == StepPlot::Kind::Entropy ? colours.blue
                                                                 : colours.muted;
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(colours.grid);
    painter.drawLine(area.bottomLeft(), area.bottomRight());
    painter.setPen(colour);
    painter.drawText(QRectF(0, area.top(), area.left(), area.height()), Qt::AlignVCenter | Qt::TextDontClip,
                     lane.name);
    // A lane can be one trace behind the range.
    if (std::ssize(lane.values) != maximum() - 1) continue;

    double maxValue = lane.kind == StepPlot::Kind::Entropy ? kMinEntropyRange : 0;
    for (const std::vector<double>* series : {&lane.values, &lane.estimates}) {
      if (!series->empty()) maxValue = std::max(maxValue, std::ranges::max(*series));
    }
    if (maxValue <= 0) continue;
    const QPolygonF curve = computeCurve(lane.values, area, maxValue, isRegret);
    const double stepWidth = area.width() / maximum();
    if (isRegret) {
      const double barWidth = std::clamp(0.6 * stepWidth, 2.0, static_cast<double>(spacing::kMedium));
      for (const QPointF top : curve) {
        if (top.y() < area.bottom())
          painter.fillRect(
              QRectF(top.x() - barWidth / 2, top.y(), barWidth, std::max(1.0, area.bottom() - top.y())),
              colour);
      }
      continue;
    }
    // Stroking a long, noisy curve with a wide pen is slow.
    const double lineWidth = stepWidth > spacing::kTiny ? 1.5 : 0;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour, lineWidth));
    painter.drawPolyline(curve);
    painter.setPen(QPen(colours.green, lineWidth, Qt::DashLine));
    painter.drawPolyline(computeCurve(
        lane.estimates.size() == 1 ? std::vector(lane.values.size(), lane.estimates.front()) : lane.estimates,
        area, maxValue, false));
  }
}

// The current step's label replaces the ticks that it would overlap.
void StepScrubber::paintAxis(QPainter& painter, const Colours& colours) const {
  const QRectF area = getPlotArea();
  const auto drawLabel = [&](int step, TextRole role, const QColor& colour, const QRectF& occupied) {
    painter.setFont(getFont(role));
    const QString text = step == maximum() ? tr("end") : formatCount(step);
    const double textWidth = painter.fontMetrics().horizontalAdvance(text) + spacing::kSmall;
    const QRectF box(std::min(getStepPosition(step) - textWidth / 2, width() - textWidth), area.bottom(),
                     textWidth, getLineSpacing());
    painter.setPen(colour);
    if (!box.intersects(occupied)) painter.drawText(box, Qt::AlignCenter, text);
    return box;
  };
  const QRectF currentBox = drawLabel(value(), TextRole::Overline, colours.foreground, {});
  const double minSpacing = fontMetrics().horizontalAdvance(formatCount(maximum())) + 2 * spacing::kHuge;
  const int interval = selectTickInterval(minSpacing * maximum() / std::max(1.0, area.width()));
  for (int step = 0; step < maximum() - interval / 2; step += interval)
    drawLabel(std::max(1, step), TextRole::Caption, colours.muted, currentBox);
  drawLabel(maximum(), TextRole::Caption, colours.muted, currentBox);
}

void StepScrubber::paintEvent(QPaintEvent* /*event*/) {
  const Colours colours = Colours::fromPalette(palette());
  if (laneCache_.size() != size() * devicePixelRatioF()) {
    laneCache_ = QPixmap(size() * devicePixelRatioF());
    laneCache_.setDevicePixelRatio(devicePixelRatioF());
    laneCache_.fill(Qt::transparent);
    QPainter cachePainter(&laneCache_);
    paintLanes(cachePainter, colours);
  }
  QPainter painter(this);
  const QRectF area = getPlotArea();
  const double bandWidth = std::clamp<double>(area.width() / maximum(), spacing::kSmall, spacing::kHuge);
  const auto getBand = [&](int step) {
    return QRectF(getStepPosition(step) - bandWidth / 2, 0, bandWidth, area.bottom());
  };
  if (markedStep_ > 0) paintRoundedBox(painter, getBand(markedStep_), metrics::kTrackHeight, colours.track);
  paintRoundedBox(painter, getBand(value()), metrics::kTrackHeight, makeTranslucent(colours.blue, 0.16),
                  makeTranslucent(colours.blue, hasFocus() ? 0.7 : 0.3));
  painter.drawPixmap(0, 0, laneCache_);
  paintAxis(painter, colours);
}

QString StepScrubber::describePosition(QPointF position) const {
  const int step = findStep(position.x());
  QString text = step == maximum() ? tr("The whole tour") : tr("Step %1").arg(formatCount(step));
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    const Lane& lane = lanes_[i];
    if (position.x() < getPlotArea().left() && position.y() <= getLaneArea(i).bottom())
      return lane.description;
    if (step > std::ssize(lane.values)) continue;
    text += tr("\n%1: %L2").arg(lane.name).arg(lane.values[step - 1], 0, 'g', 5);
    if (!lane.estimates.empty())
      text += tr(", estimate %L1")
                  .arg(lane.estimates[std::min<std::size_t>(step, lane.estimates.size()) - 1], 0, 'g', 5);
  }
  return text;
}

bool StepScrubber::event(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) laneCache_ = {};
  if (event->type() != QEvent::ToolTip) return QAbstractSlider::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), makePlainToolTip(describePosition(help->pos())), this);
  return true;
}

void StepScrubber::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) setValue(findStep(event->position().x()));
}

void StepScrubber::mouseMoveEvent(QMouseEvent* event) {
  const int step = findStep(event->position().x());
  if (event->buttons() == Qt::LeftButton) setValue(step);
  if (QToolTip::isVisible())
    QToolTip::showText(event->globalPosition().toPoint(),
                       makePlainToolTip(describePosition(event->position())), this);
  emit stepHovered(step < maximum() && event->position().x() >= getPlotArea().left() ? step : 0);
}

void StepScrubber::leaveEvent(QEvent* /*event*/) { emit stepHovered(0); }

}  // namespace tourlab::ui
