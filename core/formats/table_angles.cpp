#include "core/formats/table_angles.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/formats/cell_values.h"
#include "core/formats/number_reader.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr std::size_t kAngleSampleRowCount = 200;

enum class AnglePart : std::uint8_t { Minutes, Seconds };

bool isPartHeading(const TableHeading& heading, AnglePart part) {
  if (heading.hasWord({"d", "deg", "degree", "degrees"})) return false;
  return part == AnglePart::Minutes ? heading.hasWord({"m", "min", "mins", "minute", "minutes"})
                                    : heading.hasWord({"s", "sec", "secs", "second", "seconds"});
}

CoordinateAxis getAxis(const AngleColumns& angle) {
  return angle.isLatitude ? CoordinateAxis::Latitude : CoordinateAxis::Longitude;
}

// Finds the columns that accompany the degrees of a table's two angles.
class AngleColumnFinder {
 public:
  explicit AngleColumnFinder(const TableLayout& layout)
      : headings_(parseHeadings(layout.header, layout.units)) {
    for (const TableRow& row : layout.dataRows) {
      if (sample_.size() == kAngleSampleRowCount) break;
      if (layout.hasCoordinate(row)) sample_.push_back(&row);
    }
  }

  // A bare "min" must follow both angles, so that "lat,lon,minutes" keeps its service time.
  void findPart(std::array<AngleColumns, 2>& angles, AnglePart part) const {
    const std::size_t offset = part == AnglePart::Minutes ? 1 : 2;
    const bool followsBothAngles = std::ranges::all_of(angles, [&](const AngleColumns& angle) {
      return isPartHeading(getHeading(angle.degrees + offset), part);
    });
    for (AngleColumns& angle : angles) {
      if (part == AnglePart::Minutes ? hasFractionalDegrees(angle) : !angle.minutes) continue;
      std::optional<std::size_t>& result = part == AnglePart::Minutes ? angle.minutes : angle.seconds;
      result = followsBothAngles ? angle.degrees + offset
                                 : findColumnAfter(angle.degrees, [&](std::size_t column) {
                                     return isPartHeading(headings_[column], part) &&
                                            headings_[column].hasAxisWord(getAxis(angle));
                                   });
    }
  }

  // Without a heading that names it, a column of hemispheres must adjoin both angles, since a lone "North"
  // may be a sales region.
  void findHemispheres(std::array<AngleColumns, 2>& angles) const {
    const std::array adjacent{findAdjacentHemispheres(angles[0]), findAdjacentHemispheres(angles[1])};
    for (const std::size_t i : {0U, 1U}) {
      AngleColumns& angle = angles[i];
      angle.hemisphere =
          adjacent[0] && adjacent[1] ? adjacent[i] : findColumnAfter(angle.degrees, [&](std::size_t column) {
            const TableHeading& heading = headings_[column];
            const bool isNamed =
                heading.hasAxisWord(getAxis(angle)) ||
                heading.hasWord({"hemisphere", "hemi", "hem", "ns", "ew"}) ||
                heading.hasOnlyWords({"n", "s", "e", "w", "north", "south", "east", "west", "or"});
            return isNamed && holdsHemispheres(column, angle);
          });
    }
  }

  void applyHeading(AngleColumns& angle) const {
    const TableHeading heading = getHeading(angle.degrees);
    angle.isInRadians = heading.hasWord({"rad", "radian", "radians"});
    // "Latitude (D M S)" names no hemisphere, and "Longitude (negative = W)" describes the usual signs.
    const bool namesNegative =
        angle.isLatitude ? heading.hasWord({"s", "south"}) : heading.hasWord({"w", "west"});
    angle.isNegatedByHeading =
        namesNegative && !heading.hasWord({"n", "north", "e", "east", "m", "negative", "neg", "minus"});
    const bool isAlreadySigned = std::ranges::all_of(sample_, [&](const TableRow* row) {
      return parseAngle(row->getCell(angle.degrees)).value_or(Angle()).degrees < 0;
    });
    if (angle.isNegatedByHeading && isAlreadySigned) angle.isNegatedByHeading = false;
  }

 private:
  TableHeading getHeading(std::size_t column) const {
    return column < headings_.size() ? headings_[column] : TableHeading();
  }

  // Searches the other headed columns, from the one after `start` and wrapping around.
  template <class Predicate>
  std::optional<std::size_t> findColumnAfter(std::size_t start, const Predicate& isMatch) const {
    for (std::size_t offset = 1; offset < headings_.size(); ++offset) {
      if (const std::size_t column = (start + offset) % headings_.size(); isMatch(column)) return column;
    }
    return std::nullopt;
  }

  // By majority, so that one invalid row is reported and does not change the meaning of the columns.
  template <class Predicate>
  bool holdsForMostRows(const Predicate& isMatch) const {
    return 2 * std::ranges::count_if(sample_, isMatch) > std::ssize(sample_);
  }

  bool hasFractionalDegrees(const AngleColumns& angle) const {
    return holdsForMostRows([&](const TableRow* row) {
      const double degrees = parseAngle(row->getCell(angle.degrees)).value_or(Angle()).degrees;
      return degrees != std::floor(degrees);
    });
  }

  bool holdsHemispheres(std::size_t column, const AngleColumns& angle) const {
    std::ptrdiff_t balance = 0;
    for (const TableRow* row : sample_) {
      if (row->getCell(column).empty()) continue;
      const auto hemisphere = parseHemisphere(row->getCell(column));
      balance += hemisphere && isLatitudeHemisphere(*hemisphere) == angle.isLatitude ? 1 : -1;
    }
    return balance > 0;
  }

  std::optional<std::size_t> findAdjacentHemispheres(const AngleColumns& angle) const {
    const std::size_t next = angle.seconds.value_or(angle.minutes.value_or(angle.degrees)) + 1;
    if (holdsHemispheres(next, angle)) return next;
    if (angle.degrees > 0 && holdsHemispheres(angle.degrees - 1, angle)) return angle.degrees - 1;
    return std::nullopt;
  }

  std::vector<TableHeading> headings_;
  std::vector<const TableRow*> sample_;
};

std::string_view getAxisName(const AngleColumns& columns) {
  return columns.isLatitude ? "latitude" : "longitude";
}

Angle readDegrees(std::string_view text, int line, const AngleColumns& columns) {
  if (text.empty()) throw InputError("{} is empty on line {}", getAxisName(columns), line);
  if (const auto angle = parseAngle(text)) return *angle;
  if (isNumericCell(text)) {
    throw InputError(
        "{} {} on line {} has thousands separators; a spreadsheet probably lost its decimal point, so import "
        "the original data as text",
        getAxisName(columns), quoteForMessage(text), line);
  }
  throw InputError("{} {} on line {} is not a number or a valid angle", getAxisName(columns),
                   quoteForMessage(text), line);
}

double readSexagesimalPart(const TableRow& row, std::size_t column, const AngleColumns& columns) {
  std::string_view text = row.getCell(column);
  for (const std::string_view mark : {"''", "'", "\"", "′", "″"}) {
    if (text.ends_with(mark)) text.remove_suffix(mark.size());
  }
  const auto part = parseAngle(text);
  if (!part || part->hemisphere || std::abs(part->degrees) > 60) {
    throw InputError("{} {} {} on line {} is not a number from 0 to 60", getAxisName(columns),
                     column == columns.minutes ? "minutes" : "seconds", quoteForMessage(row.getCell(column)),
                     row.line);
  }
  return part->degrees;
}

}  // namespace

bool isMinutesOrSecondsHeading(const TableHeading& heading) {
  return isPartHeading(heading, AnglePart::Minutes) || isPartHeading(heading, AnglePart::Seconds);
}

std::array<AngleColumns, 2> findAngleColumns(const TableLayout& layout) {
  const bool isLatitudeFirst = layout.system == CoordinateSystem::LatLon;
  std::array angles{AngleColumns{isLatitudeFirst, layout.columns.front()},
                    AngleColumns{!isLatitudeFirst, layout.columns.back()}};
  if (layout.hasPointColumn()) return angles;
  const AngleColumnFinder finder(layout);
  finder.findPart(angles, AnglePart::Minutes);
  finder.findPart(angles, AnglePart::Seconds);
  finder.findHemispheres(angles);
  for (AngleColumns& angle : angles) finder.applyHeading(angle);
  return angles;
}

std::optional<CoordinateSystem> findHemisphereOrder(const TableLayout& layout) {
  const TableRow row = layout.findFirstCityRow();
  const std::array cells{row.getCell(layout.columns.front()), row.getCell(layout.columns.back())};
  const auto texts = layout.hasPointColumn() ? splitCoordinatePair(cells[0]).value_or(cells) : cells;
  const auto findHemisphere = [&](std::size_t i) {
    const auto hemisphere = parseAngle(texts[i]).value_or(Angle()).hemisphere;
    return hemisphere || layout.hasPointColumn() ? hemisphere
                                                 : parseHemisphere(row.getCell(layout.columns[i] + 1));
  };
  const auto first = findHemisphere(0);
  const auto second = findHemisphere(1);
  if (!first || !second || isLatitudeHemisphere(*first) == isLatitudeHemisphere(*second)) return std::nullopt;
  return isLatitudeHemisphere(*first) ? CoordinateSystem::LatLon : CoordinateSystem::LonLat;
}

double readAngle(std::string_view degreesText, const TableRow& row, const AngleColumns& columns) {
  const Angle angle = readDegrees(degreesText, row.line, columns);
  const double minutes = columns.minutes ? readSexagesimalPart(row, *columns.minutes, columns) : 0;
  const double seconds = columns.seconds ? readSexagesimalPart(row, *columns.seconds, columns) : 0;
  if (columns.minutes && angle.degrees != std::floor(angle.degrees))
    throw InputError("{} {} on line {} has both a fraction and minutes", getAxisName(columns),
                     quoteForMessage(degreesText), row.line);
  // Below one degree, the sign may be on the minutes or the seconds.
  const bool hasMinusSign = std::signbit(angle.degrees) || minutes < 0 || seconds < 0;
  const double magnitude = (std::abs(angle.degrees) + std::abs(minutes) / 60 + std::abs(seconds) / 3600) *
                           (columns.isInRadians ? 180 / std::numbers::pi : 1);

  std::optional<Hemisphere> hemisphere = angle.hemisphere;
  if (columns.hemisphere) {
    const std::string_view cell = row.getCell(*columns.hemisphere);
    hemisphere = parseHemisphere(cell);
    if ((!hemisphere && magnitude != 0) || (angle.hemisphere && angle.hemisphere != hemisphere))
      throw InputError("the hemisphere {} of the {} on line {} is invalid", quoteForMessage(cell),
                       getAxisName(columns), row.line);
  }
  if (!hemisphere) return hasMinusSign != columns.isNegatedByHeading ? -magnitude : magnitude;
  if (isLatitudeHemisphere(*hemisphere) != columns.isLatitude) {
    throw InputError("{} {} on line {} must have the hemisphere {}", getAxisName(columns),
                     quoteForMessage(degreesText), row.line, columns.isLatitude ? "N or S" : "E or W");
  }
  if (hasMinusSign && !isNegativeHemisphere(*hemisphere))
    throw InputError("{} {} on line {} is negative, which contradicts its hemisphere", getAxisName(columns),
                     quoteForMessage(degreesText), row.line);
  return isNegativeHemisphere(*hemisphere) ? -magnitude : magnitude;
}

}  // namespace tourlab
