#include "ui/widgets/icons.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

#include <array>

namespace tourlab::ui {
namespace {

// SVG path data on a grid of 24 × 24, in the order of `Glyph`.
constexpr auto kGlyphPaths = std::to_array<const char*>({
    "M7 5L19 12L7 19Z",
    "M7 5H9V19H7ZM15 5H17V19H15Z",
    "M6 6H18V18H6Z",
    "M4 6V18M13 7L7 12L13 17ZM20 7L14 12L20 17Z",
    "M19 6V18M15 6L5 12L15 18Z",
    "M5 6V18M9 6L19 12L9 18Z",
    "M20 6V18M11 7L17 12L11 17ZM4 7L10 12L4 17Z",
    "M4 7.5L12 3L20 7L13.5 12L19.5 20L6 19Z",
    "M3 11L12 3L21 11M5.5 9V20H10V14H14V20H18.5V9",
    "M3 3V21H21M7 5C8 14 12 16 20 16.5",
    "M4 10.5A6.5 6.5 0 0 0 17 10.5A6.5 6.5 0 0 0 4 10.5M15.5 15.5L21 21",
    "M4 4V20M8 7H20M8 12H13M8 17H17",
    "M4 4H10V10H4ZM14 4H20V10H14ZM4 14H10V20H4ZM14 14H20V20H14Z",
    "M19 12H5M11 6L5 12L11 18",
    "M5 12H19M13 6L19 12L13 18",
    "M14 5H19V10M19 5L14 10M10 19H5V14M5 19L10 14",
    "M19 10H14V5M14 10L20 4M5 14H10V19M10 14L4 20",
    "M12 5V19M5 12H19",
    "M6 6L18 18M18 6L6 18",
    "M3 19V5H9L11 8H19V11M3 19L6 11H22L19 19Z",
    "M7 3V21M7 16C7 10 17 14 17 7M14 8L17 4L20 8",
    "M12 6C9 4 6 4 3 5V19C6 18 9 18 12 20C15 18 18 18 21 19V5C18 4 15 4 12 6V20",
    "M4 7H20M4 17H20M9 4V10M15 14V20",
    "M4 7H20M7 12H17M10 17H14",
    "M3 5H21V19H3ZM9 5V19",
    "M4 20L5 15L16 4L20 8L9 19ZM13.5 6.5L17.5 10.5",
    "M8 5L4 9L8 13M4 9H15A5 5 0 0 1 15 19H10",
    "M9 3H15M10 3V10L4.5 19A1.5 1.5 0 0 0 6 21H18A1.5 1.5 0 0 0 19.5 19L14 10V3M7.5 15H16.5",
    "M5 12A7 7 0 0 0 19 12A7 7 0 0 0 5 12M12 2V8M12 16V22M2 12H8M16 12H22",
});
static_assert(kGlyphPaths.size() == static_cast<std::size_t>(Glyph::Target) + 1);

class GlyphEngine final : public QIconEngine {
 public:
  GlyphEngine(Glyph glyph, TextTone tone) : glyph_(glyph), tone_(tone) {}

  QIconEngine* clone() const override { return new GlyphEngine(glyph_, tone_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
    const Colours colours = Colours::fromPalette(QApplication::palette());
    QColor colour =
        std::array{colours.foreground, colours.muted, colours.blue}.at(static_cast<std::size_t>(tone_));
    if (mode == QIcon::Disabled) colour = colours.disabled;
    if (mode == QIcon::Selected) colour = colours.onAccent;
    paintGlyph(*painter, rect, glyph_, colour);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap result(size);
    result.fill(Qt::transparent);
    QPainter painter(&result);
    paint(&painter, result.rect(), mode, state);
    return result;
  }

 private:
  Glyph glyph_;
  TextTone tone_;
};

}  // namespace

void paintGlyph(QPainter& painter, const QRectF& area, Glyph glyph, const QColor& colour) {
  const QString document =
      QString(R"(<svg viewBox="0 0 24 24"><path d="%1" fill="%2" stroke="%3" stroke-width="1.9" )"
              R"(stroke-linecap="round" stroke-linejoin="round"/></svg>)")
          .arg(kGlyphPaths.at(static_cast<std::size_t>(glyph)), glyph <= Glyph::Last ? colour.name() : "none",
               colour.name());
  QSvgRenderer(document.toUtf8()).render(&painter, area);
}

QIcon makeIcon(Glyph glyph, TextTone tone) { return QIcon(new GlyphEngine(glyph, tone)); }

}  // namespace tourlab::ui
