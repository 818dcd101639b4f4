#include "ui/graphics/theme.h"

#include <QApplication>
#include <QPainter>
#include <QToolTip>
#include <QWidget>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <span>

#include "core/solvers/solver.h"
#include "ui/graphics/widget_style.h"

namespace tourlab::ui {
namespace {

constexpr const char* kTextRoleProperty = "textRole";

// From Paul Tol's muted scheme, which is also safe for colour-blind readers.
constexpr std::array<QRgb, 6> kModelColours{0x4b3aa8, 0x882255, 0x117733, 0x999933, 0xaa4499, 0x44aa99};

// Animations are painted on other threads.
std::atomic<double> interfaceScale = 1;
std::atomic<double> lineScale = 1;

Colours getDarkColours() {
  return {.dark = true,
          .background = 0x1c2029,
          .foreground = 0xe8ebf0,
          .muted = 0x98a1b2,
          .grid = 0x2c323e,
          .blue = 0x66a3ff,
          .orange = 0xf0962e,
          .green = 0x2fc49b,
          .purple = 0xd98ab8,
          .sky = 0x3a6397,
          .regret = 0xff6fae,
          .page = 0x14171e,
          .border = 0x3b4352,
          .track = makeTranslucent(0xc8d4ee, 0.09),
          .selection = 0x243553,
          .disabled = 0x5f6878,
          .onAccent = 0x0b1220,
          .warning = 0xf2b84b,
          .error = 0xff8a7a,
          .modeBar = 0x0c0e13,
          .modeBarSelection = 0x263149,
          .modeBarText = 0x98a1b2,
          .modeBarSelectedText = 0xffffff};
}

// Interpolates evenly spaced `stops` at `fraction`, from 0 to 1.
QColor interpolateStops(std::span<const QRgb> stops, double fraction) {
  const double position = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
  const auto index = std::min(static_cast<std::size_t>(position), stops.size() - 2);
  const auto blend = [&](int (*channel)(QRgb)) {
    return qRound(
        std::lerp(channel(stops[index]), channel(stops[index + 1]), position - static_cast<double>(index)));
  };
  return {blend(qRed), blend(qGreen), blend(qBlue)};
}

double getTabularAdvance(const QFontMetricsF& fontMetrics, const QString& text) {
  return fontMetrics.horizontalAdvance(text.front().isDigit() ? QStringLiteral("0") : text);
}

// Splits `text` into single digits and the segments between them.
QStringList splitDigits(const QString& text) {
  QStringList segments;
  for (const QChar character : text) {
    if (segments.isEmpty() || character.isDigit() || segments.back().front().isDigit())
      segments.emplace_back();
    segments.back() += character;
  }
  return segments;
}

void applyFonts() {
  QApplication::setFont(getFont(TextRole::Body));
  QToolTip::setFont(getFont(TextRole::Body));
  for (QWidget* widget : QApplication::allWidgets()) {
    if (const QVariant role = widget->property(kTextRoleProperty); role.isValid())
      widget->setFont(getFont(static_cast<TextRole>(role.toInt())));
  }
}

}  // namespace

Colours Colours::getLight() {
  return {.dark = false,
          .background = 0xffffff,
          .foreground = 0x171c28,
          .muted = 0x626c7f,
          .grid = 0xe5e8ee,
          .blue = 0x2163e0,
          .orange = 0xdd6500,
          .green = 0x009670,
          .purple = 0xc2609c,
          .sky = 0xa5c3f5,
          .regret = 0xb5175e,
          .page = 0xf3f5f8,
          .border = 0xd5dae3,
          .track = makeTranslucent(0x2a3a5c, 0.07),
          .selection = 0xe5eeff,
          .disabled = 0xa4acba,
          .onAccent = 0xffffff,
          .warning = 0x9a6200,
          .error = 0xc0341d,
          .modeBar = 0x171c28,
          .modeBarSelection = 0x2b3752,
          .modeBarText = 0xa3acbd,
          .modeBarSelectedText = 0xffffff};
}

Colours Colours::fromPalette(const QPalette& palette) {
  return isDark(palette) ? getDarkColours() : getLight();
}

QColor Colours::getWeightColour(double value) const {
  static constexpr std::array<QRgb, 6> kLight{0xfdf6ee, 0xfbd9b0, 0xf6ab5e, 0xe4760f, 0xad4a05, 0x662603};
  static constexpr std::array<QRgb, 6> kDark{0x272630, 0x5c3622, 0x9d5417, 0xdc7f1e, 0xf7b562, 0xffeccf};
  return interpolateStops(dark ? kDark : kLight, value);
}

QColor Colours::getDivergingColour(double value) const {
  return interpolateStops(std::array{blue.rgb(), grid.darker(dark ? 70 : 105).rgb(), orange.rgb()},
                          (value + 1) / 2);
}

QColor Colours::getSeriesColour(std::size_t index) const {
  const std::array<QColor, kSeriesColours> hues{
      blue, orange, green, purple, dark ? 0xf0e442 : 0xe69f00, dark ? 0xa8e6f5 : 0x56b4e9, foreground};
  return hues[index % kSeriesColours];
}

QColor Colours::getSolverColour(Solver solver) const {
  static constexpr std::array<QRgb, 5> kLight{0x7a8499, 0x8a7355, 0x8b7d9b, 0x5a8279, 0x4a5366};
  const QColor colour = kLight.at(static_cast<std::size_t>(solver));
  return dark ? colour.lighter(145) : colour;
}

QColor Colours::getModelColour(std::size_t index) const {
  const QColor colour = kModelColours[index % kModelColours.size()];
  return dark ? colour.lighter(165) : colour;
}

QColor Colours::adaptSeriesColour(const QColor& lightColour) const {
  const Colours light = getLight();
  for (std::size_t i = 0; i < kSeriesColours; ++i) {
    if (light.getSeriesColour(i) == lightColour) return getSeriesColour(i);
  }
  for (std::size_t i = 0; i < kSolverNames.size(); ++i) {
    const auto solver = static_cast<Solver>(i);
    if (light.getSolverColour(solver) == lightColour) return getSolverColour(solver);
  }
  for (std::size_t i = 0; i < kModelColours.size(); ++i) {
    if (light.getModelColour(i) == lightColour) return getModelColour(i);
  }
  return lightColour;
}

QFont getFont(TextRole role) {
  static constexpr std::array<std::pair<int, QFont::Weight>, 7> kTypeScale{{{11, QFont::DemiBold},
                                                                            {12, QFont::Normal},
                                                                            {13, QFont::Normal},
                                                                            {13, QFont::DemiBold},
                                                                            {15, QFont::DemiBold},
                                                                            {21, QFont::Bold},
                                                                            {28, QFont::Bold}}};
  const auto [pixelSize, weight] = kTypeScale.at(static_cast<std::size_t>(role));
  QFont font(QStringLiteral("Inter"));
  font.setStyleHint(QFont::SansSerif);
  font.setPixelSize(scalePixels(pixelSize));
  font.setWeight(weight);
  // Without horizontal hinting, glyph widths scale linearly, so a figure's layout is the same at any
  // resolution.
  font.setHintingPreference(QFont::PreferVerticalHinting);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  return font;
}

void setTextStyle(QWidget* widget, TextRole role, TextTone tone) {
  static constexpr std::array kToneRoles{QPalette::WindowText, QPalette::PlaceholderText, QPalette::Link};
  widget->setProperty(kTextRoleProperty, static_cast<int>(role));
  widget->setFont(getFont(role));
  widget->setForegroundRole(kToneRoles.at(static_cast<std::size_t>(tone)));
}

double computeTabularWidth(const QFont& font, const QString& text) {
  const QFontMetricsF fontMetrics(font);
  double width = 0;
  for (const QString& segment : splitDigits(text)) width += getTabularAdvance(fontMetrics, segment);
  return width;
}

void drawTabularText(QPainter& painter, const QRectF& area, Qt::Alignment alignment, const QString& text) {
  const QFontMetricsF fontMetrics(painter.font());
  const double freeWidth = area.width() - computeTabularWidth(painter.font(), text);
  double x = area.left();
  if (alignment.testFlag(Qt::AlignRight)) x += freeWidth;
  if (alignment.testFlag(Qt::AlignHCenter)) x += freeWidth / 2;
  const double baseline = std::round(area.center().y() + (fontMetrics.ascent() - fontMetrics.descent()) / 2);
  for (const QString& segment : splitDigits(text)) {
    const double advance = getTabularAdvance(fontMetrics, segment);
    painter.drawText(QPointF(x + (advance - fontMetrics.horizontalAdvance(segment)) / 2, baseline), segment);
    x += advance;
  }
}

void paintRoundedBox(QPainter& painter, const QRectF& area, int radius, const QColor& fill,
                     const QColor& outline) {
  const double inset = outline.isValid() ? 0.5 : 0;
  const double scaledRadius =
      std::min<double>(scalePixels(radius), std::min(area.width(), area.height()) / 2);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(outline.isValid() ? QPen(outline) : QPen(Qt::NoPen));
  painter.setBrush(fill);
  painter.drawRoundedRect(area.adjusted(inset, inset, -inset, -inset), scaledRadius, scaledRadius);
  painter.restore();
}

void paintWeightScale(QPainter& painter, const QRectF& bar, const Colours& colours) {
  constexpr int kShadeCount = 35;
  QImage shades(kShadeCount, 1, QImage::Format_RGB32);
  for (int i = 0; i < kShadeCount; ++i)
    shades.setPixelColor(i, 0, colours.getWeightColour(i / (kShadeCount - 1.0)));
  painter.drawImage(bar, shades);
}

void paintWeightLegend(QPainter& painter, const QRectF& line, const QString& minLabel,
                       const QString& maxLabel, const Colours& colours) {
  const QRectF bar(line.left() + QFontMetricsF(painter.font()).horizontalAdvance(minLabel) + 5,
                   line.center().y() - 5, 70, 10);
  painter.setPen(colours.muted);
  painter.drawText(line, Qt::AlignLeft, minLabel);
  paintWeightScale(painter, bar, colours);
  painter.drawText(line.adjusted(bar.right() + 5 - line.left(), 0, 0, 0), Qt::AlignLeft, maxLabel);
}

bool isDark(const QPalette& palette) { return palette.color(QPalette::Window).lightness() < 128; }

void applyTheme(bool dark) {
  const Colours colours = dark ? getDarkColours() : Colours::getLight();
  QPalette palette(colours.background, colours.page);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                          QPalette::HighlightedText}) {
    palette.setColor(role, colours.foreground);
    palette.setColor(QPalette::Disabled, role, colours.disabled);
  }
  palette.setColor(QPalette::Base, colours.background);
  palette.setColor(QPalette::ToolTipBase, colours.background);
  palette.setColor(QPalette::AlternateBase, colours.page);
  palette.setColor(QPalette::PlaceholderText, colours.muted);
  palette.setColor(QPalette::Mid, colours.grid);
  palette.setColor(QPalette::Highlight, colours.selection);
  palette.setColor(QPalette::Link, colours.blue);
  palette.setColor(QPalette::LinkVisited, colours.blue);
  if (dynamic_cast<WidgetStyle*>(QApplication::style()) == nullptr) QApplication::setStyle(new WidgetStyle);
  if (QApplication::font() != getFont(TextRole::Body)) applyFonts();
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
}

void setLineScale(double scale) { lineScale = scale; }
double getLineScale() { return lineScale; }

void setInterfaceScale(double scale) {
  if (interfaceScale.exchange(scale) != scale) applyFonts();
}

double getInterfaceScale() { return interfaceScale; }

int scalePixels(int pixels) { return qRound(pixels * interfaceScale); }

}  // namespace tourlab::ui
