#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>

#include <cstdint>

class QPainter;
class QWidget;

namespace tourlab {
enum class Solver : std::uint8_t;
}

/// The design system: every colour, text size and spacing of the window is defined here.
namespace tourlab::ui {

/// The semantic colours of one theme. The hues of data follow Okabe and Ito's, which colour-blind readers can
/// tell apart.
struct Colours {
  bool dark = false;
  /// `background` is that of cards, panels and plots.
  QColor background, foreground, muted, grid;
  /// `blue` is also the accent of controls.
  QColor blue, orange, green, purple, sky;
  QColor regret;     ///< and edges that are not optimal
  QColor page;       ///< behind the cards
  QColor border;     ///< of controls; cards use `grid`
  QColor track;      ///< translucent; behind segments, search fields and sliders
  QColor selection;  ///< behind a selected row
  QColor disabled;
  QColor onAccent;  ///< text on `blue`
  QColor warning, error;
  QColor modeBar, modeBarSelection, modeBarText, modeBarSelectedText;

  /// The light theme, which exported figures always use.
  static Colours getLight();
  /// The light or dark theme, whichever matches `palette`.
  static Colours fromPalette(const QPalette& palette);

  /// Shades of orange for 0 to 1, whose contrast with the background rises monotonically.
  QColor getWeightColour(double value) const;
  /// From blue at -1, through grey, to orange at 1.
  QColor getDivergingColour(double value) const;
  /// For the `index`th of several series; the hues repeat after `kSeriesColours`.
  QColor getSeriesColour(std::size_t index) const;
  static constexpr std::size_t kSeriesColours = 7;
  /// A solver's colour in every view. These are less saturated than any series colour.
  QColor getSolverColour(Solver solver) const;
  /// For the `index`th model that is not a run: a bundled one or a checkpoint file. No run has these colours.
  QColor getModelColour(std::size_t index) const;
  /// This theme's variant of a series, solver or model colour of the light theme. Other colours are
  /// unchanged.
  QColor adaptSeriesColour(const QColor& lightColour) const;
};

/// Margins and spacings in pixels, on a grid of 4.
namespace spacing {
inline constexpr int kTiny = 4;
inline constexpr int kSmall = 8;
inline constexpr int kMedium = 12;  ///< a page's margin, a card's padding, and the space between cards
inline constexpr int kLarge = 16;
inline constexpr int kHuge = 32;
}  // namespace spacing

/// Sizes in pixels at an interface scale of 1; pass them to `scalePixels`.
namespace metrics {
inline constexpr int kControlHeight = 28;
inline constexpr int kControlRadius = 6;
inline constexpr int kCardRadius = 8;
inline constexpr int kIconSize = 16;
inline constexpr int kLargeIconSize = 22;
inline constexpr int kSwatchSize = 12;
inline constexpr int kTrackHeight = 4;
inline constexpr int kModeBarWidth = 68;
inline constexpr int kMinPanelWidth = 200;
inline constexpr int kPanelWidth = 256;
inline constexpr int kMaxPanelWidth = 300;
inline constexpr int kMinWindowWidth = 1024;
inline constexpr int kMinWindowHeight = 640;
inline constexpr int kDefaultWindowWidth = 1440;
inline constexpr int kDefaultWindowHeight = 860;
}  // namespace metrics

/// The type scale, from the smallest to the largest.
enum class TextRole : std::uint8_t {
  Overline,  ///< column headings
  Caption,   ///< hints, units and tick labels
  Body,
  Strong,   ///< a card's title
  Heading,  ///< a panel's title
  Title,    ///< a page's title
  Display,  ///< headline numbers
};
enum class TextTone : std::uint8_t { Normal, Muted, Accent };

/// At the current interface scale.
QFont getFont(TextRole role);
/// Sets the font and colour of `widget`, which then follow the theme and the interface scale.
void setTextStyle(QWidget* widget, TextRole role, TextTone tone = TextTone::Normal);

/// Draws one line in which all digits have the same width, so that changing numbers do not move and columns
/// align. Qt before 6.7 cannot select a font's own tabular figures.
void drawTabularText(QPainter& painter, const QRectF& area, Qt::Alignment alignment, const QString& text);
double computeTabularWidth(const QFont& font, const QString& text);

/// Fills `area` with round corners. `radius` is unscaled, and an invalid `outline` draws none.
void paintRoundedBox(QPainter& painter, const QRectF& area, int radius, const QColor& fill,
                     const QColor& outline = {});

inline QColor makeTranslucent(QColor colour, double opacity) {
  colour.setAlphaF(static_cast<float>(opacity));
  return colour;
}

/// Paints the colour scale of the weights, from 0 on the left to 1 on the right.
void paintWeightScale(QPainter& painter, const QRectF& bar, const Colours& colours);
/// Paints the colour scale between its two end labels, left-aligned in `line`.
void paintWeightLegend(QPainter& painter, const QRectF& line, const QString& minLabel,
                       const QString& maxLabel, const Colours& colours);

bool isDark(const QPalette& palette);

/// Sets the whole application's style, font and palette.
void applyTheme(bool dark);

/// Scales all text and controls. Every widget then receives a `QEvent::FontChange`.
void setInterfaceScale(double scale);
double getInterfaceScale();
/// A factor on the width of tours and curves on the screen, for a projector. Exports ignore it.
void setLineScale(double scale);
double getLineScale();
/// Multiplies by the interface scale. Call it when painting or in a size hint, since the scale can change.
int scalePixels(int pixels);

}  // namespace tourlab::ui
