#include "ui/widgets/heat_map.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>

#include "ui/widgets/controls.h"

namespace tourlab::ui {

HeatMap::HeatMap() {
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  setFocusPolicy(Qt::TabFocus);
  setMinimumSize(metrics::kMinPanelWidth, metrics::kMinPanelWidth / 2);
  setTextStyle(this, TextRole::Caption);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void HeatMap::setWeights(WeightMap weights) {
  weights_ = std::move(weights);
  imageBackground_ = QColor();
  note_.clear();
  update();
}

void HeatMap::setNote(const QString& note) {
  setWeights({});
  setAccessibleDescription(note_ = note);
}

void HeatMap::setMarks(const Marks& marks) {
  if (marks.currentRow != marks_.currentRow) focusedRow_ = marks.currentRow;
  marks_ = marks;
  update();
}

QRectF HeatMap::getCellRect(int row, int column) const {
  const QRectF area = getGridRect();
  const QSizeF cell(area.width() / getGrid().getColumnCount(), area.height() / getGrid().getRowCount());
  return {area.topLeft() + QPointF(column * cell.width(), row * cell.height()), cell};
}

std::pair<int, int> HeatMap::findCell(QPointF pixel) const {
  const QRectF area = getGridRect();
  if (getGrid().getCells().empty() || !area.contains(pixel)) return {kNone, kNone};
  const auto toIndex = [](double fraction, int count) {
    return std::min(count - 1, static_cast<int>(fraction * count));
  };
  return {toIndex((pixel.y() - area.top()) / area.height(), getGrid().getRowCount()),
          toIndex((pixel.x() - area.left()) / area.width(), getGrid().getColumnCount())};
}

void HeatMap::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Colours colours = Colours::fromPalette(palette());
  painter.fillRect(rect(), colours.background);
  paintFocusFrame(painter, *this, rect());
  painter.setPen(colours.muted);
  if (getGrid().getCells().empty()) {
    painter.drawText(rect().adjusted(spacing::kMedium, 0, -spacing::kMedium, 0),
                     Qt::AlignCenter | Qt::TextWordWrap, note_);
    return;
  }
  if (std::exchange(imageBackground_, colours.background) != colours.background)
    image_ = weights_.makeImage(colours);
  weights_.paint(painter, rect(), image_, colours, /*withLegend=*/true);

  const auto drawOutline = [&](int firstRow, int firstColumn, int lastRow, int lastColumn,
                               const QColor& colour) {
    if (std::min(firstRow, firstColumn) < 0 || lastRow >= getGrid().getRowCount() ||
        lastColumn >= getGrid().getColumnCount())
      return;
    painter.setPen(colour);
    painter.drawRect(
        getCellRect(firstRow, firstColumn).united(getCellRect(lastRow, lastColumn)).adjusted(-1, -1, 0, 0));
  };
  drawOutline(marks_.row, 0, marks_.row, getGrid().getColumnCount() - 1,
              makeTranslucent(colours.foreground, 0.6));
  drawOutline(0, marks_.column, getGrid().getRowCount() - 1, marks_.column,
              makeTranslucent(colours.foreground, 0.6));
  drawOutline(marks_.currentRow, 0, marks_.currentRow, getGrid().getColumnCount() - 1, colours.blue);
  if (hasFocus())
    drawOutline(focusedRow_, 0, focusedRow_, getGrid().getColumnCount() - 1, colours.foreground);
}

void HeatMap::keyPressEvent(QKeyEvent* event) {
  if (getGrid().getCells().empty() || (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down)) {
    QWidget::keyPressEvent(event);
    return;
  }
  const int offset = event->key() == Qt::Key_Up ? -1 : 1;
  focusedRow_ = std::clamp(focusedRow_ + offset, 0, getGrid().getRowCount() - 1);
  update();
  emit clicked(focusedRow_, 0);
}

void HeatMap::mouseMoveEvent(QMouseEvent* event) {
  const auto [row, column] = findCell(event->position());
  QString toolTip;
  if (row != kNone) {
    toolTip = makePlainToolTip(QString("%1 %2\n%3 %4\n")
                                   .arg(weights_.rows.title, weights_.rows.getLabel(row),
                                        weights_.columns.title, weights_.columns.getLabel(column)) +
                               (getGrid().isPooled() ? tr("largest weight nearby %L1") : tr("weight %L1"))
                                   .arg(getGrid().getWeight(row, column), 0, 'g', 4));
  }
  setToolTip(toolTip);
  if (QToolTip::isVisible()) QToolTip::showText(event->globalPosition().toPoint(), toolTip, this);
  emit hovered(row, column);
  if (row != kNone && event->buttons() == Qt::LeftButton) emit clicked(row, column);
}

void HeatMap::mousePressEvent(QMouseEvent* event) {
  const auto [row, column] = findCell(event->position());
  if (row != kNone && event->button() == Qt::LeftButton) emit clicked(row, column);
}

void HeatMap::leaveEvent(QEvent* /*event*/) { emit hovered(kNone, kNone); }

}  // namespace tourlab::ui
