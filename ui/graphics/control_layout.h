#pragma once

#include <QStyleOption>

#include "ui/graphics/theme.h"

/// The layout that WidgetStyle's sizes and its painting must agree on.
namespace tourlab::ui {

inline constexpr int kArrowWidth = 16;
inline constexpr int kIconGap = 6;

inline bool showsIcon(const QStyleOptionToolButton& button) {
  return !button.icon.isNull() && button.toolButtonStyle != Qt::ToolButtonTextOnly;
}
inline bool showsText(const QStyleOptionToolButton& button) {
  return !button.text.isEmpty() && (button.icon.isNull() || button.toolButtonStyle != Qt::ToolButtonIconOnly);
}

inline int computeLabelWidth(const QStyleOptionToolButton& button) {
  int width = showsIcon(button) ? button.iconSize.width() : 0;
  if (showsText(button))
    width += button.fontMetrics.size(Qt::TextShowMnemonic, button.text).width() + (width > 0 ? kIconGap : 0);
  return width + (button.features.testFlag(QStyleOptionToolButton::HasMenu) ? scalePixels(kArrowWidth) : 0);
}

}  // namespace tourlab::ui
