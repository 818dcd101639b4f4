#pragma once

#include <QProxyStyle>

namespace tourlab::ui {

/// Draws Qt's controls with the colours and sizes of the theme. Tab bars become segmented controls.
/// The sizes and hints are in widget_style.cpp, and the painting in widget_painting.cpp.
class WidgetStyle final : public QProxyStyle {
 public:
  /// A button with this property is filled with the accent colour, as is a dialog's default button.
  static constexpr const char* kPrimaryProperty = "isPrimary";
  /// A line edit with this property has a fill in place of an outline.
  static constexpr const char* kSearchProperty = "isSearchField";

  WidgetStyle() : QProxyStyle("fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override;
  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                          const QWidget* widget) const override;
  QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contentSize,
                         const QWidget* widget) const override;
  QRect subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl subControl,
                       const QWidget* widget) const override;
  QRect subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const override;
  int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* returnData) const override;
};

/// Paints a small arrowhead, centred at `centre`.
void paintChevron(QPainter& painter, QPointF centre, Qt::ArrowType direction, const QColor& colour);

}  // namespace tourlab::ui
