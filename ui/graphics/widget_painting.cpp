// The painting of WidgetStyle's controls. Their sizes are in widget_style.cpp.

#include <QAbstractSpinBox>
#include <QComboBox>
#include <QPainter>
#include <QStyleOption>

#include <algorithm>

#include "ui/graphics/control_layout.h"
#include "ui/graphics/theme.h"
#include "ui/graphics/widget_style.h"

namespace tourlab::ui {
namespace {

using metrics::kControlRadius;

bool hasState(const QStyleOption& option, QStyle::StateFlag flag) { return option.state.testFlag(flag); }
bool isEnabled(const QStyleOption& option) { return hasState(option, QStyle::State_Enabled); }
bool isHovered(const QStyleOption& option) {
  return isEnabled(option) && hasState(option, QStyle::State_MouseOver);
}
bool hasKeyboardFocus(const QStyleOption& option) {
  return hasState(option, QStyle::State_HasFocus) && hasState(option, QStyle::State_KeyboardFocusChange);
}
bool hasProperty(const QWidget* widget, const char* name) {
  return widget != nullptr && widget->property(name).toBool();
}

bool isPrimary(const QStyleOption& option, const QWidget* widget) {
  const auto* button = qstyleoption_cast<const QStyleOptionButton*>(&option);
  return isEnabled(option) &&
         (hasProperty(widget, WidgetStyle::kPrimaryProperty) ||
          (button != nullptr && button->features.testFlag(QStyleOptionButton::DefaultButton)));
}

QColor getArrowColour(const QStyleOption& option) {
  const Colours colours = Colours::fromPalette(option.palette);
  return isEnabled(option) ? colours.muted : colours.disabled;
}

void paintButtonPanel(QPainter& painter, const QStyleOption& option, const QWidget* widget) {
  const Colours colours = Colours::fromPalette(option.palette);
  const bool isPressed = hasState(option, QStyle::State_Sunken);
  if (isPrimary(option, widget)) {
    paintRoundedBox(painter, option.rect, kControlRadius,
                    colours.blue.darker(isPressed ? 125 : (isHovered(option) ? 110 : 100)));
    if (hasKeyboardFocus(option))
      paintRoundedBox(painter, option.rect.adjusted(2, 2, -2, -2), kControlRadius - 2, Qt::transparent,
                      colours.onAccent);
    return;
  }
  if (hasState(option, QStyle::State_On)) {
    paintRoundedBox(painter, option.rect, kControlRadius, colours.selection,
                    makeTranslucent(colours.blue, 0.5));
  } else if (!hasState(option, QStyle::State_AutoRaise)) {
    paintRoundedBox(painter, option.rect, kControlRadius, colours.background,
                    isEnabled(option) ? colours.border : colours.grid);
  }
  if (isPressed || isHovered(option)) paintRoundedBox(painter, option.rect, kControlRadius, colours.track);
  if (hasKeyboardFocus(option))
    paintRoundedBox(painter, option.rect, kControlRadius, Qt::transparent, colours.blue);
}

void paintField(QPainter& painter, const QStyleOption& option, const QWidget* widget) {
  const Colours colours = Colours::fromPalette(option.palette);
  const bool hasFocus = hasState(option, QStyle::State_HasFocus);
  if (!hasFocus && hasProperty(widget, WidgetStyle::kSearchProperty)) {
    paintRoundedBox(painter, option.rect, kControlRadius, colours.track);
  } else {
    paintRoundedBox(painter, option.rect, kControlRadius, colours.background,
                    hasFocus ? colours.blue : (isEnabled(option) ? colours.border : colours.grid));
  }
}

void paintIndicator(QPainter& painter, const QStyleOption& option, bool isRadio) {
  const Colours colours = Colours::fromPalette(option.palette);
  const double side = std::min(option.rect.width(), option.rect.height());
  QRectF box(0, 0, side, side);
  box.moveCenter(QRectF(option.rect).center());
  const int radius = isRadio ? metrics::kIconSize : 4;
  if (!hasState(option, QStyle::State_On) && !hasState(option, QStyle::State_NoChange)) {
    paintRoundedBox(painter, box, radius, colours.background,
                    isHovered(option) ? colours.blue : colours.disabled);
    return;
  }
  paintRoundedBox(painter, box, radius, isEnabled(option) ? colours.blue : colours.disabled);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(box.topLeft());
  painter.scale(side, side);
  painter.setPen(QPen(colours.onAccent, isRadio ? 0.4 : 0.13, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  if (isRadio) {
    painter.drawPoint(QPointF(0.5, 0.5));
  } else if (hasState(option, QStyle::State_NoChange)) {
    painter.drawLine(QLineF(0.28, 0.5, 0.72, 0.5));
  } else {
    painter.drawPolyline(QPolygonF{{0.26, 0.52}, {0.43, 0.69}, {0.74, 0.33}});
  }
  painter.restore();
}

void paintToolButton(QPainter& painter, const QStyleOptionToolButton& button, const QWidget* widget) {
  const Colours colours = Colours::fromPalette(button.palette);
  paintButtonPanel(painter, button, widget);
  if (button.arrowType != Qt::NoArrow) {
    paintChevron(painter, QRectF(button.rect).center(), button.arrowType, getArrowColour(button));
    return;
  }
  const bool isFilled = isPrimary(button, widget);
  const int margin = std::max(spacing::kTiny, (button.rect.width() - computeLabelWidth(button)) / 2);
  QRect area = button.rect.adjusted(margin, 0, -margin, 0);
  if (button.features.testFlag(QStyleOptionToolButton::HasMenu)) {
    paintChevron(painter, {area.right() - scalePixels(3) * 1.0, QRectF(area).center().y()}, Qt::DownArrow,
                 isFilled ? colours.onAccent : getArrowColour(button));
    area.setRight(area.right() - scalePixels(kArrowWidth));
  }
  if (showsIcon(button)) {
    const QIcon::Mode enabledMode = isFilled ? QIcon::Selected : QIcon::Normal;
    button.icon.paint(&painter, QStyle::alignedRect(Qt::LeftToRight, Qt::AlignVCenter, button.iconSize, area),
                      Qt::AlignCenter, isEnabled(button) ? enabledMode : QIcon::Disabled,
                      hasState(button, QStyle::State_On) ? QIcon::On : QIcon::Off);
    area.setLeft(area.left() + button.iconSize.width() + kIconGap);
  }
  if (!showsText(button)) return;
  painter.setFont(button.font);
  painter.setPen(isFilled ? colours.onAccent : button.palette.buttonText().color());
  painter.drawText(
      area.adjusted(0, 0, 2, 0), Qt::AlignVCenter | Qt::TextHideMnemonic,
      button.fontMetrics.elidedText(button.text, Qt::ElideRight, area.width() + 2, Qt::TextShowMnemonic));
}

void paintSegment(QPainter& painter, const QStyleOptionTab& tab) {
  const Colours colours = Colours::fromPalette(tab.palette);
  const bool isOnly = tab.position == QStyleOptionTab::OnlyOneTab;
  const int overhang = 2 * scalePixels(kControlRadius);
  painter.save();
  painter.setClipRect(tab.rect);
  paintRoundedBox(painter,
                  tab.rect.adjusted(isOnly || tab.position == QStyleOptionTab::Beginning ? 0 : -overhang, 0,
                                    isOnly || tab.position == QStyleOptionTab::End ? 0 : overhang, 0),
                  kControlRadius + 1, colours.track);
  const bool isSelected = hasState(tab, QStyle::State_Selected);
  if (isSelected) {
    paintRoundedBox(painter, tab.rect.adjusted(2, 2, -2, -2), kControlRadius - 1,
                    colours.dark ? colours.border : colours.background,
                    hasKeyboardFocus(tab) ? colours.blue : colours.border);
  }
  painter.setPen(isEnabled(tab) && (isSelected || isHovered(tab)) ? colours.foreground : getArrowColour(tab));
  painter.drawText(tab.rect, Qt::AlignCenter | Qt::TextHideMnemonic, tab.text);
  painter.restore();
}

void paintSlider(QPainter& painter, const QStyleOptionSlider& slider, const QRectF& handle) {
  const Colours colours = Colours::fromPalette(slider.palette);
  const QColor accent = isEnabled(slider) ? colours.blue : colours.disabled;
  const double height = scalePixels(metrics::kTrackHeight);
  QRectF track(slider.rect.left(), handle.center().y() - height / 2, slider.rect.width(), height);
  paintRoundedBox(painter, track, kControlRadius, colours.grid);
  track.setRight(handle.center().x());
  paintRoundedBox(painter, track, kControlRadius, accent);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(accent, 1.5));
  painter.setBrush(hasState(slider, QStyle::State_HasFocus) ? accent : colours.background);
  painter.drawEllipse(handle.center(), handle.width() / 2 - 1.5, handle.width() / 2 - 1.5);
  painter.restore();
}

void paintProgressBar(QPainter& painter, const QStyleOptionProgressBar& bar) {
  const Colours colours = Colours::fromPalette(bar.palette);
  QRectF track = bar.rect;
  if (!bar.textVisible) {
    track.setHeight(scalePixels(metrics::kTrackHeight));
    track.moveCenter(QRectF(bar.rect).center());
  }
  paintRoundedBox(painter, track, kControlRadius, colours.grid);
  // A bar without a range is filled in a lighter shade, which needs no animation.
  const bool hasRange = bar.maximum > bar.minimum;
  if (hasRange)
    track.setWidth(track.width() * std::max(0, bar.progress - bar.minimum) / (bar.maximum - bar.minimum));
  paintRoundedBox(painter, track, kControlRadius, hasRange && !bar.textVisible ? colours.blue : colours.sky);
  painter.setPen(colours.foreground);
  if (bar.textVisible) painter.drawText(bar.rect, Qt::AlignCenter, bar.text);
}

void paintBottomLine(QPainter& painter, const QStyleOption& option) {
  const Colours colours = Colours::fromPalette(option.palette);
  painter.fillRect(option.rect, colours.background);
  painter.fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), colours.grid);
}

}  // namespace

void paintChevron(QPainter& painter, QPointF centre, Qt::ArrowType direction, const QColor& colour) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(centre);
  if (direction == Qt::LeftArrow || direction == Qt::RightArrow) painter.rotate(-90);
  if (direction == Qt::LeftArrow || direction == Qt::UpArrow) painter.rotate(180);
  painter.scale(getInterfaceScale(), getInterfaceScale());
  painter.setPen(QPen(colour, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(QPolygonF{{-3.2, -1.6}, {0, 1.6}, {3.2, -1.6}});
  painter.restore();
}

void WidgetStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                                const QWidget* widget) const {
  const Colours colours = Colours::fromPalette(option->palette);
  switch (element) {
    case PE_PanelButtonCommand:
    case PE_PanelButtonTool:
      paintButtonPanel(*painter, *option, widget);
      break;
    case PE_PanelLineEdit:
      // The editor inside a spin box or a combo box has no frame, and its parent paints the field.
      if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
          frame && frame->lineWidth > 0)
        paintField(*painter, *option, widget);
      else if (widget == nullptr || (qobject_cast<QAbstractSpinBox*>(widget->parent()) == nullptr &&
                                     qobject_cast<QComboBox*>(widget->parent()) == nullptr))
        painter->fillRect(option->rect, colours.background);
      break;
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
    case PE_IndicatorRadioButton:
      paintIndicator(*painter, *option, element == PE_IndicatorRadioButton);
      break;
    case PE_IndicatorBranch:
      if (hasState(*option, State_Children))
        paintChevron(*painter, QRectF(option->rect).center(),
                     hasState(*option, State_Open) ? Qt::DownArrow : Qt::RightArrow, colours.muted);
      break;
    case PE_FrameFocusRect:
      if (hasState(*option, State_KeyboardFocusChange))
        paintRoundedBox(*painter, option->rect, kControlRadius - 2, Qt::transparent, colours.blue);
      break;
    case PE_Frame:
    case PE_FrameGroupBox:
      paintRoundedBox(*painter, option->rect, 0, Qt::transparent, colours.grid);
      break;
    case PE_PanelMenu:
      paintRoundedBox(*painter, option->rect, 0, colours.background, colours.border);
      break;
    case PE_PanelStatusBar:
      painter->fillRect(option->rect, colours.background);
      painter->fillRect(option->rect.adjusted(0, 0, 0, 1 - option->rect.height()), colours.grid);
      break;
    case PE_FrameMenu:
    case PE_FrameStatusBarItem:
    case PE_FrameTabBarBase:
    case PE_FrameTabWidget:
      break;
    default:
      QProxyStyle::drawPrimitive(element, option, painter, widget);
  }
}

void WidgetStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
  const Colours colours = Colours::fromPalette(option->palette);
  switch (element) {
    case CE_PushButton: {
      QStyleOptionButton button = *qstyleoption_cast<const QStyleOptionButton*>(option);
      paintButtonPanel(*painter, button, widget);
      if (isPrimary(button, widget)) button.palette.setColor(QPalette::ButtonText, colours.onAccent);
      QProxyStyle::drawControl(CE_PushButtonLabel, &button, painter, widget);
      break;
    }
    case CE_TabBarTab:
      paintSegment(*painter, *qstyleoption_cast<const QStyleOptionTab*>(option));
      break;
    case CE_ProgressBar:
      paintProgressBar(*painter, *qstyleoption_cast<const QStyleOptionProgressBar*>(option));
      break;
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
    case CE_MenuBarEmptyArea:
      paintBottomLine(*painter, *option);
      break;
    case CE_HeaderLabel: {
      QStyleOptionHeader header = *qstyleoption_cast<const QStyleOptionHeader*>(option);
      header.palette.setColor(QPalette::ButtonText, colours.muted);
      header.state &= ~State_On;
      painter->save();
      painter->setFont(getFont(TextRole::Overline));
      QProxyStyle::drawControl(element, &header, painter, widget);
      painter->restore();
      break;
    }
    case CE_MenuBarItem:
      paintBottomLine(*painter, *option);
      if (hasState(*option, State_Selected))
        paintRoundedBox(*painter, option->rect.adjusted(0, 2, 0, -3), kControlRadius, colours.selection);
      drawItemText(
          painter, option->rect,
          Qt::AlignCenter | Qt::TextShowMnemonic |
              (styleHint(SH_UnderlineShortcut, option, widget, nullptr) != 0 ? 0 : Qt::TextHideMnemonic),
          option->palette, isEnabled(*option), qstyleoption_cast<const QStyleOptionMenuItem*>(option)->text,
          QPalette::WindowText);
      break;
    case CE_Splitter:
      if (isHovered(*option)) paintRoundedBox(*painter, option->rect, kControlRadius, colours.track);
      break;
    case CE_SizeGrip:
      break;
    default:
      QProxyStyle::drawControl(element, option, painter, widget);
  }
}

void WidgetStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                     QPainter* painter, const QWidget* widget) const {
  const auto getRect = [&](SubControl part) { return QRectF(subControlRect(control, option, part, widget)); };
  const auto* slider = qstyleoption_cast<const QStyleOptionSlider*>(option);
  if (control == CC_ToolButton) {
    paintToolButton(*painter, *qstyleoption_cast<const QStyleOptionToolButton*>(option), widget);
  } else if (control == CC_ComboBox) {
    paintField(*painter, *option, widget);
    paintChevron(*painter, getRect(SC_ComboBoxArrow).center(), Qt::DownArrow, getArrowColour(*option));
  } else if (control == CC_SpinBox) {
    paintField(*painter, *option, widget);
    if (getRect(SC_SpinBoxUp).isEmpty()) return;
    paintChevron(*painter, getRect(SC_SpinBoxUp).center() + QPointF(0, 2), Qt::UpArrow,
                 getArrowColour(*option));
    paintChevron(*painter, getRect(SC_SpinBoxDown).center() - QPointF(0, 2), Qt::DownArrow,
                 getArrowColour(*option));
  } else if (control == CC_Slider && slider->orientation == Qt::Horizontal) {
    paintSlider(*painter, *slider, getRect(SC_SliderHandle));
  } else if (control == CC_ScrollBar) {
    const Colours colours = Colours::fromPalette(option->palette);
    // A scroll bar paints opaquely, so it must erase its previous handle.
    const QWidget* surface = widget;
    while (surface != nullptr && !surface->autoFillBackground() && !surface->inherits("QAbstractItemView") &&
           !surface->inherits("QTextEdit"))
      surface = surface->parentWidget();
    painter->fillRect(option->rect, surface != nullptr ? colours.background : colours.page);
    paintRoundedBox(*painter, getRect(SC_ScrollBarSlider).adjusted(2, 2, -2, -2), kControlRadius,
                    isHovered(*option) ? colours.disabled : colours.border);
  } else {
    QProxyStyle::drawComplexControl(control, option, painter, widget);
  }
}

}  // namespace tourlab::ui
