#include "ui/widgets/action_tile.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyleOption>

#include "ui/graphics/widget_style.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

ActionTile::ActionTile(const QString& name, Glyph glyph, const QString& title, const QString& description)
    : glyph_(glyph) {
  setWidgetNames(this, name, title);
  setText(title);
  setAccessibleDescription(description);
  setToolTip(makePlainToolTip(description));
  setAttribute(Qt::WA_Hover);
  setFocusPolicy(Qt::TabFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
}

QSize ActionTile::sizeHint() const {
  constexpr int kDescriptionLineCount = 3;
  return {scalePixels(metrics::kMinPanelWidth) - spacing::kHuge,
          scalePixels(metrics::kLargeIconSize) + spacing::kTiny + 2 * spacing::kMedium +
              kDescriptionLineCount * QFontMetrics(getFont(TextRole::Caption)).lineSpacing()};
}

void ActionTile::paintEvent(QPaintEvent* /*event*/) {
  QStyleOption option;
  option.initFrom(this);
  const Colours colours = Colours::fromPalette(palette());
  const bool isFilled = property(WidgetStyle::kPrimaryProperty).toBool();
  const bool showsFocus = hasFocus() && option.state.testFlag(QStyle::State_KeyboardFocusChange);
  QPainter painter(this);
  const QColor fill = isChecked() || isDown() ? colours.selection : colours.background;
  paintRoundedBox(painter, rect(), metrics::kCardRadius,
                  isFilled ? colours.blue.darker(underMouse() ? 110 : 100) : fill,
                  isFilled || isChecked() || underMouse() ? colours.blue : colours.grid);
  if (showsFocus)
    paintRoundedBox(painter, rect().adjusted(3, 3, -3, -3), metrics::kControlRadius, Qt::transparent,
                    isFilled ? colours.onAccent : colours.blue);
  QRect area = rect().adjusted(spacing::kMedium, spacing::kMedium, -spacing::kMedium, -spacing::kSmall);
  const int iconSize = scalePixels(metrics::kLargeIconSize);
  paintGlyph(painter, QRect(area.topLeft(), QSize(iconSize, iconSize)), glyph_,
             isFilled ? colours.onAccent : colours.blue);
  const QRect title(area.left() + iconSize + spacing::kSmall, area.top(),
                    area.width() - iconSize - spacing::kSmall, iconSize);
  painter.setFont(getFont(TextRole::Heading));
  painter.setPen(isFilled ? colours.onAccent : colours.foreground);
  painter.drawText(title, Qt::AlignVCenter,
                   painter.fontMetrics().elidedText(text(), Qt::ElideRight, title.width()));
  area.setTop(title.bottom() + spacing::kSmall);
  painter.setFont(getFont(TextRole::Caption));
  painter.setPen(isFilled ? colours.onAccent : colours.muted);
  area.setHeight(area.height() - area.height() % painter.fontMetrics().lineSpacing());
  painter.drawText(area, Qt::TextWordWrap, accessibleDescription());
}

void ActionTile::keyPressEvent(QKeyEvent* event) {
  event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ? click()
                                                                  : QAbstractButton::keyPressEvent(event);
}

}  // namespace tourlab::ui
