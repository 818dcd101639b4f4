#include "ui/widgets/group_header.h"

#include <QPainter>

#include "ui/graphics/widget_style.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

GroupHeader::GroupHeader(const QString& title) {
  setWidgetNames(this, "group" + title, title);
  setText(title);
  setCheckable(true);
  setAttribute(Qt::WA_Hover);
  setFocusPolicy(Qt::TabFocus);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void GroupHeader::setSummary(const QString& summary) {
  if (summary == accessibleDescription()) return;
  setAccessibleDescription(summary);
  update();
}

QSize GroupHeader::sizeHint() const { return {0, scalePixels(metrics::kControlHeight) + spacing::kTiny}; }

void GroupHeader::paintEvent(QPaintEvent* /*event*/) {
  const Colours colours = Colours::fromPalette(palette());
  const bool isHighlighted = hasFocus() || underMouse();
  const int iconSize = scalePixels(metrics::kIconSize);
  QPainter painter(this);
  painter.fillRect(0, 0, width(), 1, colours.grid);
  paintChevron(painter, {iconSize / 3.0, height() / 2.0}, isChecked() ? Qt::DownArrow : Qt::RightArrow,
               isHighlighted ? colours.blue : colours.muted);
  QRect area = rect().adjusted(iconSize, 0, 0, 0);
  painter.setFont(getFont(TextRole::Strong));
  painter.setPen(isHighlighted ? colours.blue : colours.foreground);
  painter.drawText(area, Qt::AlignVCenter, text());
  if (isChecked()) return;
  area.setLeft(area.left() + painter.fontMetrics().horizontalAdvance(text()) + spacing::kSmall);
  painter.setFont(getFont(TextRole::Caption));
  painter.setPen(colours.muted);
  painter.drawText(area, Qt::AlignVCenter | Qt::AlignRight,
                   painter.fontMetrics().elidedText(accessibleDescription(), Qt::ElideRight, area.width()));
}

}  // namespace tourlab::ui
