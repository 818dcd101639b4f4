#include "ui/figures/parallel_plot.h"

#include <QMouseEvent>

#include <algorithm>
#include <utility>

namespace tourlab::ui {
namespace {

double computeDistance(const QLineF& segment, QPointF pixel) {
  const QPointF direction = segment.p2() - segment.p1();
  const double fraction =
      QPointF::dotProduct(pixel - segment.p1(), direction) / QPointF::dotProduct(direction, direction);
  return QLineF(pixel, segment.pointAt(std::clamp(fraction, 0.0, 1.0))).length();
}

}  // namespace

void ParallelPlot::setCoordinates(ParallelCoordinates coordinates) {
  coordinates.brushes.clear();
  for (const ParallelCoordinates::Axis& axis : coordinates.axes) {
    if (parallel_) coordinates.brushes.insert(parallel_->brushes.extract(axis.name));
  }
  if (parallel_ && parallel_->axes.size() != coordinates.axes.size()) drag_.reset();
  parallel_ = std::move(coordinates);
  update();
}

std::vector<ParallelCoordinates::Band> ParallelPlot::getBands() const {
  return parallel_->layOutBands(rect(), getFont(TextRole::Caption));
}

ParallelCoordinates::Brushes ParallelPlot::getBrushes() const {
  return parallel_ ? parallel_->brushes : ParallelCoordinates::Brushes();
}

void ParallelPlot::clearBrushes() {
  if (parallel_) parallel_->brushes.clear();
  update();
}

void ParallelPlot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setFont(getFont(TextRole::Caption));
  if (parallel_) parallel_->paint(painter, rect(), Colours::fromPalette(palette()));
}

const ParallelCoordinates::Line* ParallelPlot::findLine(QPointF pixel) const {
  const std::vector<ParallelCoordinates::Band> bands = getBands();
  const ParallelCoordinates::Line* nearest = nullptr;
  double minDistance = spacing::kSmall;
  // Of coinciding lines, the last is on top.
  for (const ParallelCoordinates::Line& line : parallel_->lines) {
    if (!parallel_->isSelected(line)) continue;
    for (const QLineF& segment : parallel_->listSegments(line, bands)) {
      const double distance = computeDistance(segment, pixel);
      if (distance > minDistance) continue;
      minDistance = distance;
      nearest = &line;
    }
  }
  return nearest;
}

void ParallelPlot::mousePressEvent(QMouseEvent* event) {
  if (!parallel_ || event->button() != Qt::LeftButton) return;
  const std::vector<ParallelCoordinates::Band> bands = getBands();
  for (std::size_t axis = 0; axis < bands.size(); ++axis) {
    if (!bands[axis].rect.contains(event->position()) || parallel_->axes[axis].ticks.size() < 2) continue;
    drag_.emplace(axis, bands[axis].mapToCoordinate(event->position()));
    parallel_->brushes.erase(parallel_->axes[axis].name);
    update();
    return;
  }
  if (const ParallelCoordinates::Line* line = findLine(event->position())) emit runsSelected(line->runs);
}

void ParallelPlot::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const ParallelCoordinates::Line* line = parallel_ ? findLine(event->position()) : nullptr)
    emit runsActivated(line->runs);
}

void ParallelPlot::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) return;
  const double coordinate = getBands()[drag_->first].mapToCoordinate(event->position());
  parallel_->brushes[parallel_->axes[drag_->first].name] = std::minmax(drag_->second, coordinate);
  update();
}

void ParallelPlot::mouseReleaseEvent(QMouseEvent* /*event*/) {
  if (std::exchange(drag_, std::nullopt)) emit brushed();
}

}  // namespace tourlab::ui
