#include "ui/analyse/head_grid_view.h"

#include <QHelpEvent>
#include <QKeyEvent>
#include <QPainter>
#include <QSizePolicy>
#include <QToolTip>
#include <algorithm>
#include "ui/graphics/text_format.h"

namespace tourlab::ui {

HeadGridView::HeadGridView() {
  setTextStyle(this, TextRole::Caption);
  setFocusPolicy(Qt::TabFocus);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
}

void HeadGridView::setHeads(std::vector<HeadResult> heads) {
  if (currentIndex_ >= std::ssize(heads)) currentIndex_ = 0;
  grid_ = HeadGrid(std::move(heads));
  update();
}

int HeadGridView::findHead(QPointF pixel) const {
  const std::vector<QRectF> cells = computeCells();
  const auto found = std::ranges::find_if(cells, [&](const QRectF& cell) { return cell.contains(pixel); });
  return found == cells.end() ? -1 : static_cast<int>(found - cells.begin());
}

bool HeadGridView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const int index = findHead(help->pos());
  QToolTip::showText(
      help->globalPos(),
      index < 0 ? QString() : makePlainToolTip(HeadGrid::describeHead(grid_.getHeads()[index])), this);
  return true;
}

void HeadGridView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Colours colours = Colours::fromPalette(palette());
  grid_.paint(painter, rect(), colours);
  if (!hasFocus() || grid_.getHeads().empty()) return;
  paintRoundedBox(painter, computeCells().at(currentIndex_), metrics::kControlRadius, Qt::transparent,
                  colours.blue);
}

void HeadGridView::keyPressEvent(QKeyEvent* event) {
  const auto headCount = static_cast<int>(grid_.getHeads().size());
  const int key = event->key();
  const bool isForward = key == Qt::Key_Right || key == Qt::Key_Down;
  if (headCount > 0 && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
    emit headActivated(currentIndex_);
  } else if (headCount > 0 && (isForward || key == Qt::Key_Left || key == Qt::Key_Up)) {
    currentIndex_ = std::clamp(currentIndex_ + (isForward ? 1 : -1), 0, headCount - 1);
    update();
  } else {
    QWidget::keyPressEvent(event);
  }
}

void HeadGridView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const int index = findHead(event->position()); index >= 0) emit headActivated(index);
}

}  // namespace tourlab::ui
