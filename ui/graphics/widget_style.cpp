#include "ui/graphics/widget_style.h"

#include <QAbstractSpinBox>
#include <QStyleOption>

#include <algorithm>

#include "ui/graphics/control_layout.h"
#include "ui/graphics/theme.h"

namespace tourlab::ui {
namespace {

constexpr int kButtonPadding = 10;
constexpr int kFieldPadding = 6;

}  // namespace

QSize WidgetStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contentSize,
                                    const QWidget* widget) const {
  const int height = scalePixels(metrics::kControlHeight);
  const QSize size = QProxyStyle::sizeFromContents(type, option, contentSize, widget);
  switch (type) {
    case CT_ToolButton: {
      const auto& button = *qstyleoption_cast<const QStyleOptionToolButton*>(option);
      if (showsText(button)) return {computeLabelWidth(button) + 2 * scalePixels(kButtonPadding), height};
      return QSize(computeLabelWidth(button) + spacing::kSmall, button.iconSize.height() + spacing::kSmall)
          .expandedTo({height, height});
    }
    case CT_PushButton:
      return {std::max(size.width(), contentSize.width() + 2 * scalePixels(kButtonPadding)), height};
    case CT_ComboBox:
    case CT_SpinBox:
      return {contentSize.width() + scalePixels(2 * kFieldPadding + kArrowWidth + spacing::kTiny), height};
    case CT_LineEdit:
      return {size.width() + scalePixels(kFieldPadding), height};
    case CT_TabBarTab:
      return {option->fontMetrics
                      .size(Qt::TextShowMnemonic, qstyleoption_cast<const QStyleOptionTab*>(option)->text)
                      .width() +
                  2 * scalePixels(spacing::kMedium),
              height};
    case CT_MenuBarItem:
      return {contentSize.width() + 2 * scalePixels(kButtonPadding), height};
    case CT_MenuItem:
      return size + QSize(spacing::kLarge, size.height() > option->fontMetrics.height() ? spacing::kTiny : 0);
    case CT_ItemViewItem:
    case CT_HeaderSection:
      return size.expandedTo({0, height - spacing::kTiny});
    default:
      return size;
  }
}

QRect WidgetStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option,
                                  SubControl subControl, const QWidget* widget) const {
  const QRect area = option->rect;
  const auto* spinBox = qstyleoption_cast<const QStyleOptionSpinBox*>(option);
  const bool hasArrows = spinBox == nullptr || spinBox->buttonSymbols != QAbstractSpinBox::NoButtons;
  const int arrowWidth = hasArrows ? scalePixels(kArrowWidth + spacing::kTiny) : 0;
  const QRect arrows = area.adjusted(area.width() - arrowWidth, 0, 0, 0);
  const int padding = scalePixels(kFieldPadding);
  if ((control == CC_ComboBox && subControl == SC_ComboBoxEditField) ||
      (control == CC_SpinBox && subControl == SC_SpinBoxEditField))
    return area.adjusted(padding, 1, -std::max(arrowWidth, padding), -1);
  if (control == CC_ComboBox && subControl == SC_ComboBoxArrow) return arrows;
  if (control == CC_SpinBox && subControl == SC_SpinBoxUp)
    return arrows.adjusted(0, 0, 0, -area.height() / 2);
  if (control == CC_SpinBox && subControl == SC_SpinBoxDown)
    return arrows.adjusted(0, area.height() / 2, 0, 0);
  return QProxyStyle::subControlRect(control, option, subControl, widget);
}

QRect WidgetStyle::subElementRect(SubElement element, const QStyleOption* option,
                                  const QWidget* widget) const {
  const QRect area = QProxyStyle::subElementRect(element, option, widget);
  const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
  const int padding = scalePixels(kFieldPadding) - 1;
  return element == SE_LineEditContents && frame != nullptr && frame->lineWidth > 0
             ? area.adjusted(padding, 0, -padding, 0)
             : area;
}

int WidgetStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
  switch (metric) {
    case PM_SmallIconSize:
    case PM_ButtonIconSize:
    case PM_IndicatorWidth:
    case PM_IndicatorHeight:
    case PM_ExclusiveIndicatorWidth:
    case PM_ExclusiveIndicatorHeight:
    case PM_SliderLength:
    case PM_SliderThickness:
    case PM_TreeViewIndentation:
      return scalePixels(metrics::kIconSize);
    case PM_ScrollBarExtent:
      return scalePixels(kButtonPadding);
    case PM_LayoutLeftMargin:
    case PM_LayoutTopMargin:
    case PM_LayoutRightMargin:
    case PM_LayoutBottomMargin:
    case PM_SplitterWidth:
      return spacing::kMedium;
    case PM_LayoutHorizontalSpacing:
    case PM_LayoutVerticalSpacing:
    case PM_CheckBoxLabelSpacing:
    case PM_HeaderMargin:
      return spacing::kSmall;
    case PM_MenuVMargin:
      return spacing::kTiny;
    case PM_MenuBarItemSpacing:
    case PM_TabBarTabOverlap:
    case PM_TabBarBaseOverlap:
    case PM_TabBarTabShiftVertical:
      return 0;
    default:
      return QProxyStyle::pixelMetric(metric, option, widget);
  }
}

int WidgetStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                           QStyleHintReturn* returnData) const {
  switch (hint) {
    case SH_ComboBox_Popup:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
      return 0;
    case SH_UnderlineShortcut:
      // In the menu bar, mnemonics appear only while the keyboard operates it.
      return static_cast<int>(widget != nullptr && (widget->inherits("QMenu") ||
                                                    (widget->inherits("QMenuBar") && widget->hasFocus())));
    case SH_Table_GridLineColor:
      return static_cast<int>(option != nullptr ? option->palette.mid().color().rgba() : 0);
    default:
      return QProxyStyle::styleHint(hint, option, widget, returnData);
  }
}

}  // namespace tourlab::ui
