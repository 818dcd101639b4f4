#include "ui/figures/style_options.h"

#include <QFontDatabase>

#include <algorithm>

#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

using Style = FigureStyle;

bool isSeriesOption(const std::string& name) {
  return name.starts_with("--series-") || name == "--hide-series";
}

// A name may itself contain "=", so the longest name that `value` starts with is selected.
std::optional<QString> findSeriesName(const std::string& option, const std::string& value,
                                      const Figure& figure) {
  std::optional<QString> found;
  for (const Figure::Parts::Series& series : figure.parts.series) {
    const bool isMatch = option == "--hide-series" ? toQString(value) == series.name
                                                   : toQString(value).startsWith(series.name + '=');
    if (isMatch && (!found || series.name.size() > found->size())) found = series.name;
  }
  return found;
}

void parseSeriesOption(const std::string& option, const std::string& value, const Figure& figure,
                       Style& style) {
  if (option != "--hide-series" && value.find('=') == std::string::npos)
    throw InputError("{}: expected SERIES=VALUE, got {}", option, quoteForMessage(value));
  const QColor colour(toQString(value.substr(value.rfind('=') + 1)));
  if (option == "--series-colour" && !colour.isValid())
    throw InputError("{}: expected a colour such as #0072b2 or navy, got {}", option, quoteForMessage(value));
  const std::optional<QString> name = findSeriesName(option, value, figure);
  if (!name) return;
  Style::Series& series = style.series[*name];
  if (option == "--hide-series") series.isVisible = false;
  if (option == "--series-colour") series.colour = colour;
  if (option == "--series-label") series.label = toQString(value).mid(name->size() + 1);
}

void parseRange(const std::string& option, const std::string& value, Style::Axis& axis) {
  const std::size_t separator = value.find("..");
  const std::string minText = value.substr(0, separator);
  const std::string maxText = separator == std::string::npos ? "" : value.substr(separator + 2);
  axis.min = parseReal(minText);
  axis.max = parseReal(maxText);
  if (separator == std::string::npos || axis.min.has_value() == minText.empty() ||
      axis.max.has_value() == maxText.empty() || (axis.min && axis.max && *axis.min >= *axis.max)) {
    throw InputError("{}: expected MIN..MAX with MIN < MAX, where either may be omitted, got {}", option,
                     quoteForMessage(value));
  }
}

QString parseFontFamily(const std::string& value) {
  for (const QString& family : QFontDatabase::families()) {
    // Qt appends the foundry where several supply one family.
    const QString name = family.section(" [", 0, 0);
    if (name.compare(toQString(value), Qt::CaseInsensitive) == 0) return name;
  }
  throw InputError("--font: no font family {} is installed", quoteForMessage(value));
}

void parseOption(const std::string& name, const std::string& value, const Figure& figure, Style& style) {
  const FigureOptions option{{{name, value}}};
  Style::Axis& axis = name.starts_with("--x-") ? style.xAxis : style.yAxis;
  if (name == "--width")
    style.inches.setWidth(option.parseReal(name, 0, Style::kMinInches, Style::kMaxInches));
  if (name == "--height") style.inches.setHeight(option.parseReal(name, 0, 0, Style::kMaxInches));
  if (name == "--font-size")
    style.fontPoints = option.parseReal(name, 0, Style::kMinPoints, Style::kMaxPoints);
  if (name == "--font") style.fontFamily = parseFontFamily(value);
  if (name == "--dpi")
    style.dpi = static_cast<int>(option.parseInteger(name, 0, Style::kMinDpi, Style::kMaxDpi));
  if (name == "--title" || name == "--no-title") style.title = toQString(value);
  if (name == "--note" || name == "--no-note") style.note = toQString(value);
  if (name == "--x-label" || name == "--y-label") axis.label = toQString(value);
  if (name == "--x-range" || name == "--y-range") parseRange(name, value, axis);
  if (name == "--legend" || name == "--no-legend") style.withLegend = name == "--legend";
  if (name == "--legend") style.legendPosition = parseName<LegendPosition>(kLegendPositionNames, value, name);
  if (name == "--edit-markers") style.editMarkers = parseName<EditMarkers>(kEditMarkersNames, value, name);
  if (isSeriesOption(name)) parseSeriesOption(name, value, figure, style);
}

}  // namespace

std::span<const FigureOption> listStyleOptions() {
  static const std::vector<FigureOption> options{
      {"--size", "S", "column (3.3 in, 8 pt), wide (6.9 in, 8 pt) or slide (10 × 5.6 in, 14 pt) (wide)"},
      {"--width", "INCHES", "Overrides the width of --size"},
      {"--height", "INCHES", "Overrides the height of --size; 0 is automatic"},
      {"--font-size", "POINTS", "Overrides the font size of --size"},
      {"--font", "FAMILY", "An installed font family"},
      {"--dpi", "N", "The resolution of PNG and GIF (300; less for a slide or an animation)"},
      {"--title", "TEXT", "Overrides the figure's title"},
      {"--no-title", "", "Omit the title"},
      {"--note", "TEXT", "Overrides the note below the figure"},
      {"--no-note", "", "Omit the note"},
      {"--x-label", "TEXT", "Overrides the label of the horizontal axis"},
      {"--y-label", "TEXT", "Overrides the label of the vertical axis"},
      {"--x-range", "MIN..MAX", "The range of the horizontal axis; either end may be omitted"},
      {"--y-range", "MIN..MAX", "The range of the vertical axis; either end may be omitted"},
      {"--legend", "POSITION", fmt::format("{} (top)", fmt::join(kLegendPositionNames, ", "))},
      {"--no-legend", "", "Omit the legend"},
      {"--edit-markers", "M",
       fmt::format("How live edits are marked: {} (labels)", fmt::join(kEditMarkersNames, ", "))},
      {.name = "--series-label",
       .placeholder = "SERIES=TEXT",
       .help = "Renames a series",
       .isRepeatable = true},
      {.name = "--series-colour",
       .placeholder = "SERIES=COLOUR",
       .help = "Such as #0072b2 or navy",
       .isRepeatable = true},
      {.name = "--hide-series", .placeholder = "SERIES", .help = "Omits a series", .isRepeatable = true}};
  return options;
}

FigureStyle parseStyleOptions(const StyleOptions& options, const Figure& figure) {
  PaperSize size = PaperSize::Wide;
  for (const auto& [name, value] : options) {
    if (std::ranges::count(listStyleOptions(), name, &FigureOption::name) == 0)
      throw InputError("{} is not a style option", quoteForMessage(name));
    if (name == "--size") size = parseName<PaperSize>(kPaperSizeNames, value, name);
  }
  Style style = Style::fromPaperSize(size, figure);
  for (const auto& [name, value] : options) parseOption(name, value, figure, style);
  return style;
}

std::vector<std::string> describeUnusedOptions(const StyleOptions& options, const Figure& figure) {
  std::vector<std::string> seriesNames;
  for (const Figure::Parts::Series& series : figure.parts.series)
    seriesNames.push_back(quoteForShell(replaceControlCharacters(series.name).toStdString()));
  std::vector<std::string> messages;
  for (const auto& [name, value] : options) {
    const std::optional<Figure::Parts::Axis>& axis =
        name.starts_with("--x-") ? figure.parts.xAxis : figure.parts.yAxis;
    if ((name.starts_with("--x-") || name.starts_with("--y-")) &&
        (!axis || (name.ends_with("range") && !axis->range)))
      messages.push_back(name + ": the figure has no such axis");
    if (isSeriesOption(name) && !findSeriesName(name, value, figure)) {
      messages.push_back(
          fmt::format("{}: {} names no series; the figure has {}", name, quoteForMessage(value),
                      seriesNames.empty() ? "none" : fmt::to_string(fmt::join(seriesNames, ", "))));
    }
  }
  return messages;
}

StyleOptions formatStyleOptions(const FigureStyle& style, const Figure& figure) {
  const Style defaults = Style::fromPaperSize(style.paperSize, figure);
  StyleOptions options;
  const auto addIf = [&](bool isNeeded, const std::string& name, const auto& value) {
    if (isNeeded) options.emplace_back(name, fmt::to_string(value));
  };
  addIf(true, "--size", getEnumName(kPaperSizeNames, style.paperSize));
  addIf(style.inches.width() != defaults.inches.width(), "--width", style.inches.width());
  addIf(style.inches.height() != defaults.inches.height(), "--height", style.inches.height());
  addIf(style.fontPoints != defaults.fontPoints, "--font-size", style.fontPoints);
  addIf(!style.fontFamily.isEmpty(), "--font", style.fontFamily.toStdString());
  addIf(style.dpi != defaults.dpi, "--dpi", style.dpi);
  addIf(style.title != defaults.title, style.title.isEmpty() ? "--no-title" : "--title",
        style.title.toStdString());
  addIf(style.note != defaults.note, style.note.isEmpty() ? "--no-note" : "--note", style.note.toStdString());
  for (const auto& [prefix, axis] :
       {std::pair<std::string, Style::Axis>("--x-", style.xAxis), {"--y-", style.yAxis}}) {
    const auto formatBound = [](std::optional<double> bound) { return bound ? fmt::to_string(*bound) : ""; };
    addIf(axis.label.has_value(), prefix + "label", axis.label.value_or(QString()).toStdString());
    addIf(axis.min || axis.max, prefix + "range", formatBound(axis.min) + ".." + formatBound(axis.max));
  }
  addIf(!style.withLegend, "--no-legend", "");
  addIf(style.withLegend && style.legendPosition != defaults.legendPosition, "--legend",
        getEnumName(kLegendPositionNames, style.legendPosition));
  addIf(style.editMarkers != defaults.editMarkers, "--edit-markers",
        getEnumName(kEditMarkersNames, style.editMarkers));
  for (const auto& [name, series] : style.series) {
    addIf(series.label.has_value(), "--series-label",
          (name + '=' + series.label.value_or(QString())).toStdString());
    addIf(series.colour.isValid(), "--series-colour", (name + '=' + series.colour.name()).toStdString());
    addIf(!series.isVisible, "--hide-series", name.toStdString());
  }
  return options;
}

}  // namespace tourlab::ui
