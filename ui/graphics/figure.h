#pragma once

#include <QColor>
#include <QFont>

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/content_source.h"
#include "ui/graphics/drawing.h"

namespace tourlab::ui {

inline constexpr double kPointsPerInch = 72;

struct FigureStyle;

/// The arguments with which `tourlab figure` builds a figure.
struct FigureSource {
  std::string kind = {};
  /// Run or sweep directories; empty if the figure has another kind of input.
  std::vector<std::filesystem::path> inputs = {};
  std::map<std::string, std::string> options = {};
};

/// An exportable figure. It is laid out in the screen's pixels and font size, on white, and then
/// scaled as a whole, so that lines and marks keep their proportion to the text.
struct Figure {
  struct PaintContext {
    QPainter& painter;
    QRectF area;
    bool withLegend = true;
    int frame = 0;
    const FigureStyle* style = nullptr;  ///< set by `renderFigure`
  };
  using CsvProducer = ContentSource;

  /// The parts that a style can edit, with their defaults.
  struct Parts {
    struct Axis {
      QString label;
      std::optional<std::pair<double, double>> range = {};  ///< none if the axis is not numeric
    };
    struct Series {
      QString name;
      QColor colour;
    };

    std::optional<Axis> xAxis = {};
    std::optional<Axis> yAxis = {};
    std::vector<Series> series = {};
    bool hasMovableLegend = false;
    bool hasEditMarkers = false;
  };

  QString name = {};  ///< the file's stem
  QString title = {};
  /// The preferred height for a given width.
  std::function<double(double)> computeHeight = {};
  /// Must be called on the GUI thread, unless the figure is an animation.
  std::function<void(const PaintContext&)> paint = {};
  /// The plotted data as CSV. It holds copies, so any thread may call it.
  CsvProducer makeCsv = {};
  bool hasLegend = true;
  int frameCount = 0;  ///< 0 for a still figure
  QString note = {};   ///< printed below the figure
  Parts parts = {};
  /// If set, the further height that depends on the style, such as a legend's, for a given width.
  std::function<double(double, const FigureStyle&)> computeStyledHeight = {};
  FigureSource source = {};

  bool isAnimation() const { return frameCount > 0; }
};

enum class PaperSize : std::uint8_t { Column, Wide, Slide };
inline constexpr auto kPaperSizeNames = std::to_array<std::string_view>({"column", "wide", "slide"});

/// The first three are outside the axes, and the corners inside.
enum class LegendPosition : std::uint8_t { Top, Bottom, Right, TopLeft, TopRight, BottomLeft, BottomRight };
inline constexpr auto kLegendPositionNames = std::to_array<std::string_view>(
    {"top", "bottom", "right", "top-left", "top-right", "bottom-left", "bottom-right"});

enum class EditMarkers : std::uint8_t { Labels, Lines, None };
inline constexpr auto kEditMarkersNames = std::to_array<std::string_view>({"labels", "lines", "none"});

struct FigureStyle {
  /// An absent member keeps the figure's own value.
  struct Axis {
    std::optional<QString> label = {};
    std::optional<double> min = {};
    std::optional<double> max = {};
  };
  struct Series {
    std::optional<QString> label = {};
    QColor colour = {};
    bool isVisible = true;
  };

  static constexpr double kMinInches = 1.5;
  static constexpr double kMaxInches = 30;
  static constexpr double kMinPoints = 5;
  static constexpr double kMaxPoints = 40;
  static constexpr int kMinDpi = 30;
  static constexpr int kMaxDpi = 1200;

  /// An animation gets a resolution for the screen.
  static FigureStyle fromPaperSize(PaperSize size, const Figure& figure);

  QSizeF inches;  ///< a height of 0 selects the figure's preferred height
  double fontPoints = 8;
  int dpi = 300;  ///< for PNG and GIF
  QString title = {};
  bool withLegend = true;
  PaperSize paperSize = PaperSize::Wide;  ///< which supplied the defaults
  QString note = {};
  QString fontFamily = {};  ///< empty for the application's
  LegendPosition legendPosition = LegendPosition::Top;
  EditMarkers editMarkers = EditMarkers::Labels;
  Axis xAxis = {};
  Axis yAxis = {};
  std::map<QString, Series> series = {};  ///< by `Figure::Parts::Series::name`
};

/// A figure that has been laid out and recorded at its final size.
struct RenderedFigure {
  Drawing drawing;
  QSizeF inches;
  QString title;
};

/// Throws InputError if the font is too large for the size, or if an axis range is invalid.
RenderedFigure renderFigure(const Figure& figure, const FigureStyle& style, int frame = 0);

/// The font of the figure that this thread is rendering, or else the application's.
QFont getFigureFont();
/// The height of a line of that font.
double getLineHeight();

}  // namespace tourlab::ui
