#include "ui/widgets/swatch_delegate.h"

#include <QPainter>

#include "ui/graphics/theme.h"

namespace tourlab::ui {
namespace {

int getRowHeight() { return scalePixels(metrics::kControlHeight - 2); }
int getSwatchWidth() { return scalePixels(metrics::kIconSize) + spacing::kSmall; }

bool hasSwatch(const QModelIndex& index) {
  return index.data(SwatchDelegate::kColourRole).isValid() || index.data(Qt::CheckStateRole).isValid();
}

void paintSwatch(QPainter& painter, QPointF centre, const QColor& colour, Qt::CheckState state) {
  const double radius = scalePixels(metrics::kSwatchSize) / 2.0 - 0.75;
  painter.setPen(QPen(colour, 1.5));
  painter.setBrush(state == Qt::Checked ? QBrush(colour) : QBrush(Qt::NoBrush));
  painter.drawEllipse(centre, radius, radius);
  if (state != Qt::PartiallyChecked) return;
  painter.setBrush(colour);
  painter.drawEllipse(centre, radius / 3, radius / 3);
}

void paintDetail(QPainter& painter, QRect line, const QModelIndex& index, const QColor& colour,
                 const Colours& colours) {
  const QString detail = index.data(SwatchDelegate::kDetailRole).toString();
  painter.setFont(getFont(TextRole::Caption));
  painter.setPen(colours.muted);
  const QVariant progress = index.data(SwatchDelegate::kProgressRole);
  if (!progress.isValid()) {
    painter.drawText(line, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(detail, Qt::ElideRight, line.width()));
    return;
  }
  drawTabularText(painter, line, Qt::AlignLeft, detail);
  line.setLeft(line.left() + qRound(computeTabularWidth(painter.font(), detail)) + spacing::kSmall);
  if (line.width() <= 0) return;
  const int height = scalePixels(metrics::kTrackHeight);
  QRectF bar(line.left(), line.center().y() + 1 - height / 2.0, line.width(), height);
  paintRoundedBox(painter, bar, metrics::kTrackHeight, makeTranslucent(colour, 0.2));
  bar.setWidth(bar.width() * progress.toDouble());
  paintRoundedBox(painter, bar, metrics::kTrackHeight, colour);
}

}  // namespace

SwatchDelegate::SwatchDelegate(QTreeView* view) : QStyledItemDelegate(view) {
  view->setItemDelegate(this);
  view->setFrameShape(QFrame::NoFrame);
  view->setAllColumnsShowFocus(true);
}

QSize SwatchDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const bool hasDetail = !index.data(kDetailRole).toString().isEmpty();
  return {qRound(computeTabularWidth(option.font, index.data().toString())) + spacing::kLarge +
              (hasSwatch(index) ? getSwatchWidth() : 0),
          getRowHeight() + (hasDetail ? QFontMetrics(getFont(TextRole::Caption)).height() : 0)};
}

void SwatchDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                           const QModelIndex& index) const {
  const Colours colours = Colours::fromPalette(option.palette);
  const bool isSelected = option.state.testFlag(QStyle::State_Selected);
  const bool isHeading = index.data(kHeadingRole).toBool();
  const QVariant colourValue = index.data(kColourRole);
  const QColor colour =
      colourValue.isValid() ? colours.adaptSeriesColour(colourValue.value<QColor>()) : colours.muted;
  painter->save();
  painter->setRenderHint(QPainter::Antialiasing);
  if (isSelected) painter->fillRect(option.rect, colours.selection);
  QRect line = option.rect.adjusted(spacing::kTiny, 0, -spacing::kTiny, 0);
  line.setHeight(getRowHeight());
  if (hasSwatch(index)) {
    const QVariant state = index.data(Qt::CheckStateRole);
    paintSwatch(*painter,
                {line.left() + scalePixels(metrics::kIconSize) / 2.0 - 1, QRectF(line).center().y()}, colour,
                state.isValid() ? state.value<Qt::CheckState>() : Qt::Checked);
    line.setLeft(option.rect.left() + getSwatchWidth());
  }
  const bool isMuted = isHeading || !option.state.testFlag(QStyle::State_Enabled);
  painter->setPen(isMuted ? colours.muted : colours.foreground);
  painter->setFont(isHeading ? getFont(TextRole::Overline) : option.font);
  const QString text = index.data().toString();
  if ((index.data(Qt::TextAlignmentRole).toInt() & Qt::AlignRight) != 0) {
    drawTabularText(*painter, line.adjusted(0, 0, -spacing::kTiny, 0), Qt::AlignRight, text);
  } else {
    painter->drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                      painter->fontMetrics().elidedText(text, option.textElideMode, line.width()));
  }
  if (!index.data(kDetailRole).toString().isEmpty()) {
    line.setTop(line.bottom() - spacing::kTiny);
    line.setBottom(option.rect.bottom() - spacing::kTiny);
    paintDetail(*painter, line, index, colour, colours);
  }
  painter->restore();
}

}  // namespace tourlab::ui
