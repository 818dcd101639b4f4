#include "ui/widgets/tour_canvas.h"

#include <QApplication>
#include <QHelpEvent>
#include <QToolTip>

#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/widgets/controls.h"

namespace tourlab::ui {

TourCanvas::TourCanvas(QWidget* parent) : QWidget(parent) {
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  setMinimumSize(metrics::kMinPanelWidth, metrics::kMinPanelWidth);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void TourCanvas::setScene(TourScene scene) {
  // The city under the mouse may no longer be the same one.
  if (scene.points.size() != scene_.points.size()) {
    press_.reset();
    hovered_ = kNoCity;
  }
  scene_ = std::move(scene);
  setAccessibleDescription(scene_.caption + ' ' + scene_.note);
  update();
}

void TourCanvas::setViewport(const Viewport& viewport) {
  viewport_ = viewport;
  update();
}

void TourCanvas::moveViewport(const Viewport& viewport) {
  setViewport(viewport);
  emit viewportChanged(viewport);
}

QPointF TourCanvas::getCityPosition(int city) const { return getTransform().map(scene_.getCityPoint(city)); }

void TourCanvas::zoomToCity(int city, double radius) {
  const double zoom = viewport_.zoom * std::min(width(), height()) / (2 * radius * getTransform().m11());
  moveViewport(zoom > 1 ? Viewport{std::min(zoom, Viewport::kMaxZoom), scene_.getCityPoint(city)}
                        : Viewport());
}

void TourCanvas::keepCityInView(int city) {
  const QMarginsF border(width(), height(), width(), height());
  if (viewport_.zoom > 1 && !press_ && !(QRectF(rect()) - border / 8).contains(getCityPosition(city)))
    moveViewport({viewport_.zoom, scene_.getCityPoint(city)});
}

Point TourCanvas::mapToScene(QPointF pixel) const {
  const QPointF point = getTransform().inverted().map(pixel);
  return {point.x(), point.y()};
}

void TourCanvas::setHoveredCity(int city) {
  if (std::exchange(hovered_, city) != city) emit cityHovered(city);
}

bool TourCanvas::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const int city = findCityAt(scene_, getTransform(), help->pos());
  QString text;
  if (city != kNoCity) text = describeCity(scene_, city);
  if (const int cell = findCellAt(scene_, getTransform(), help->pos());
      cell >= 0 && (city == kNoCity || scene_.getWeight(city) == 0)) {
    text = (city == kNoCity ? QString() : text.section('\n', 0, 0) + '\n') +
           describeCell(*scene_.tokens, cell) +
           tr("\nWeight of the cell %L1").arg(scene_.tokens->getCellWeight(cell), 0, 'g', 4);
  }
  QToolTip::showText(help->globalPos(), text.isEmpty() ? text : makePlainToolTip(text), this);
  return true;
}

void TourCanvas::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paintScene(painter, rect(), scene_, Colours::fromPalette(palette()), viewport_);
}

void TourCanvas::wheelEvent(QWheelEvent* event) {
  const QPointF anchor = getTransform().inverted().map(event->position());
  viewport_.zoom =
      std::clamp(viewport_.zoom * std::pow(1.002, event->angleDelta().y()), 1.0, Viewport::kMaxZoom);
  viewport_.centre += anchor - getTransform().inverted().map(event->position());
  moveViewport(viewport_.zoom == 1 ? Viewport() : viewport_);
}

void TourCanvas::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton)
    press_ = {event->position(), findCityAt(scene_, getTransform(), event->position())};
}

void TourCanvas::mouseMoveEvent(QMouseEvent* event) {
  const QPointF position = event->position();
  if (!press_) {
    setHoveredCity(findCityAt(scene_, getTransform(), position));
    return;
  }
  press_->isDrag |=
      (position - press_->position).manhattanLength() >= QApplication::startDragDistance() / 2.0;
  if (!press_->isDrag) return;
  if (press_->city == kNoCity) {
    const QTransform toPlane = getTransform().inverted();
    moveViewport({viewport_.zoom, viewport_.centre + toPlane.map(std::exchange(press_->position, position)) -
                                      toPlane.map(position)});
  } else {
    emit cityDragged(press_->city, mapToScene({std::clamp<double>(position.x(), 0, width()),
                                               std::clamp<double>(position.y(), 0, height())}));
  }
}

void TourCanvas::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || !press_) return;
  const Press press = *press_;
  press_.reset();
  if (press.isDrag && press.city != kNoCity) emit dragFinished();
  if (press.isDrag) return;
  if (press.city == kNoCity) {
    emit backgroundClicked(mapToScene(event->position()));
  } else {
    emit cityClicked(press.city);
  }
}

void TourCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
  if (findCityAt(scene_, getTransform(), event->position()) == kNoCity) moveViewport({});
}

void TourCanvas::contextMenuEvent(QContextMenuEvent* event) {
  emit menuRequested(findCityAt(scene_, getTransform(), event->pos()), mapToScene(event->pos()),
                     event->globalPos());
}

void TourCanvas::leaveEvent(QEvent* /*event*/) { setHoveredCity(kNoCity); }

}  // namespace tourlab::ui
