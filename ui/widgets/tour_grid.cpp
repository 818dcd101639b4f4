#include "ui/widgets/tour_grid.h"

#include <QHelpEvent>
#include <QToolTip>

#include <algorithm>

#include "ui/widgets/controls.h"

namespace tourlab::ui {

TourGrid::TourGrid(QString emptyNote, QWidget* parent) : QWidget(parent) {
  empty_.note = std::move(emptyNote);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  setFocusPolicy(Qt::TabFocus);
  setMinimumSize(200, 80);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void TourGrid::setScenes(std::vector<TourScene> scenes, int selectedIndex, int columns) {
  scenes_ = std::move(scenes);
  selectedIndex_ = selectedIndex;
  if (focusedIndex_ >= std::ssize(scenes_)) focusedIndex_ = 0;
  columns_ = columns;
  update();
}

void TourGrid::setEmptyNote(const QString& note) {
  empty_.note = note;
  update();
}

QRect TourGrid::getCellRect(int index) const {
  return computeCellRect(index, static_cast<int>(scenes_.size()), rect(), columns_, fontMetrics().height())
      .toRect();
}

void TourGrid::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Colours colours = Colours::fromPalette(palette());
  paintScene(painter, rect(), scenes_.empty() ? empty_ : TourScene(), colours);
  for (int i = 0; i < std::ssize(scenes_); ++i) paintScene(painter, getCellRect(i), scenes_[i], colours);
  paintFocusFrame(painter, *this,
                  scenes_.empty() ? rect() : getCellRect(focusedIndex_).adjusted(3, 3, -3, -3));
  if (selectedIndex_ < 0) return;
  painter.setPen(QPen(colours.blue, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  painter.drawRect(getCellRect(selectedIndex_));
}

std::pair<int, int> TourGrid::hitTest(QPoint pixel) const {
  for (int i = 0; i < std::ssize(scenes_); ++i) {
    if (getCellRect(i).contains(pixel))
      return {i, findCityAt(scenes_[i], computeSceneTransform(scenes_[i], getCellRect(i), font()), pixel)};
  }
  return {-1, kNoCity};
}

bool TourGrid::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto [index, city] = hitTest(help->pos());
  if (city == kNoCity) return QWidget::event(event);
  QToolTip::showText(help->globalPos(), makePlainToolTip(describeCity(scenes_[index], city)), this);
  return true;
}

void TourGrid::keyPressEvent(QKeyEvent* event) {
  const int key = scenes_.empty() ? Qt::Key_unknown : event->key();
  const bool isPrevious = key == Qt::Key_Left || key == Qt::Key_Up;
  if (isPrevious || key == Qt::Key_Right || key == Qt::Key_Down) {
    focusedIndex_ =
        std::clamp(focusedIndex_ + (isPrevious ? -1 : 1), 0, static_cast<int>(scenes_.size()) - 1);
    update();
  } else if (key == Qt::Key_Space) {
    emit sceneClicked(focusedIndex_);
  } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    emit sceneActivated(focusedIndex_);
  } else {
    QWidget::keyPressEvent(event);
  }
}

void TourGrid::mousePressEvent(QMouseEvent* event) {
  if (const int index = hitTest(event->pos()).first; index >= 0) emit sceneClicked(index);
}

void TourGrid::mouseDoubleClickEvent(QMouseEvent* event) {
  mousePressEvent(event);
  if (const int index = hitTest(event->pos()).first; index >= 0) emit sceneActivated(index);
}

void TourGrid::mouseMoveEvent(QMouseEvent* event) { emit cityHovered(hitTest(event->pos()).second); }

void TourGrid::leaveEvent(QEvent* /*event*/) { emit cityHovered(kNoCity); }

}  // namespace tourlab::ui
