#include "ui/graphics/figure.h"

#include <QFontInfo>
#include <QGuiApplication>
#include <QScopedValueRollback>

#include "core/support/error.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/text_layout.h"
#include "ui/graphics/theme.h"

namespace tourlab::ui {
namespace {

thread_local const QFont* renderingFont = nullptr;

}  // namespace

FigureStyle FigureStyle::fromPaperSize(PaperSize size, const Figure& figure) {
  FigureStyle style{{size == PaperSize::Column ? 3.3 : 6.9, 0}, 8, figure.isAnimation() ? 160 : 300};
  if (size == PaperSize::Slide) style = {{10, 5.625}, 14, figure.isAnimation() ? 96 : 192};
  style.paperSize = size;
  style.title = figure.title;
  style.note = figure.note;
  return style;
}

QFont getFigureFont() { return renderingFont != nullptr ? *renderingFont : QGuiApplication::font(); }

double getLineHeight() { return QFontMetricsF(getFigureFont()).lineSpacing(); }

RenderedFigure renderFigure(const Figure& figure, const FigureStyle& style, int frame) {
  constexpr double kMargin = spacing::kTiny;
  QFont font = QGuiApplication::font();
  disableGlyphSubstitution(font);
  if (!style.fontFamily.isEmpty()) font.setFamilies({style.fontFamily});
  const QScopedValueRollback<const QFont*> fontGuard(renderingFont, &font);
  const double pixelsPerInch = QFontInfo(font).pixelSize() * kPointsPerInch / style.fontPoints;
  const double width = style.inches.width() * pixelsPerInch;

  const QFontMetricsF metrics(font);
  const QString title = wrapText(style.title, metrics, width - 2 * kMargin);
  const QString note = wrapText(style.note, metrics, width - 2 * kMargin);
  const double titleHeight = title.isEmpty() ? 0 : measureText(title, metrics).height() + kMargin;
  const double noteHeight = note.isEmpty() ? 0 : measureText(note, metrics).height() + kMargin;
  const double textHeight = titleHeight + noteHeight;
  const double height = style.inches.height() > 0
                            ? style.inches.height() * pixelsPerInch
                            : textHeight + figure.computeHeight(width) +
                                  (figure.computeStyledHeight ? figure.computeStyledHeight(width, style) : 0);
  const QSizeF minSize(14 * getLineHeight(), textHeight + 5 * getLineHeight());
  if (width < minSize.width() || height < minSize.height())
    throw InputError(
        "a figure of {:.2f} × {:.2f} in is too small for a {} pt font, which needs at least {:.2f} × {:.2f} "
        "in",
        width / pixelsPerInch, height / pixelsPerInch, style.fontPoints, minSize.width() / pixelsPerInch,
        minSize.height() / pixelsPerInch);

  Recorder recorder({width, height});
  {
    QPainter painter(&recorder);
    painter.setFont(font);
    painter.setPen(Colours::getLight().muted);
    painter.drawText(QRectF(kMargin, height - noteHeight, width - kMargin, noteHeight), Qt::TextDontClip,
                     note);
    painter.setPen(Colours::getLight().foreground);
    painter.drawText(QRectF(0, kMargin, width, titleHeight), Qt::AlignHCenter | Qt::TextDontClip, title);
    figure.paint(
        {painter, QRectF(0, titleHeight, width, height - textHeight), style.withLegend, frame, &style});
  }
  return {recorder.takeDrawing(), QSizeF(width, height) / pixelsPerInch,
          replaceControlCharacters(style.title)};
}

}  // namespace tourlab::ui
