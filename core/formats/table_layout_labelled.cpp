#include <algorithm>

#include "core/formats/cell_values.h"
#include "core/formats/table_angles.h"
#include "core/formats/table_heading.h"
#include "core/formats/table_layout.h"
#include "core/formats/table_rows.h"
#include "core/formats/wkt.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

// A candidate header, with the first row of values below it.
struct HeaderCandidate {
  TableRows rows;
  std::size_t index = 0;
  std::vector<TableHeading> headings;
  TableRow sample;
};

template <class Predicate>
void keepIfAnyMatches(ColumnList& columns, const Predicate& isMatch) {
  if (std::ranges::any_of(columns, isMatch))
    std::erase_if(columns, [&](std::size_t column) { return !isMatch(column); });
}

// The columns whose heading has a word for `axis`. Numeric columns, and then one-word headings, take
// precedence.
ColumnList findAxisColumns(const HeaderCandidate& header, CoordinateAxis axis) {
  ColumnList columns;
  for (std::size_t column = 0; column < header.headings.size(); ++column) {
    if (header.headings[column].hasAxisWord(axis)) columns.push_back(column);
  }
  // Several rows are sampled, so that one missing value does not select another column.
  constexpr std::size_t kSampleRowCount = 100;
  const TableRows rowsBelow = header.rows.subspan(header.index + 1);
  keepIfAnyMatches(columns, [&](std::size_t column) {
    return std::ranges::any_of(rowsBelow.first(std::min(rowsBelow.size(), kSampleRowCount)),
                               [&](const TableRow& row) { return isScalarCell(row.getCell(column)); });
  });
  if (axis == CoordinateAxis::Latitude || axis == CoordinateAxis::Longitude)
    keepIfAnyMatches(columns,
                     [&](std::size_t column) { return !isMinutesOrSecondsHeading(header.headings[column]); });
  keepIfAnyMatches(columns, [&](std::size_t column) {
    return header.headings[column].mainWordCount == 1 && header.headings[column].findAxisWord(axis) == 0;
  });
  return columns;
}

std::optional<TableLayout> findAxisPair(const HeaderCandidate& header, CoordinateAxis firstAxis,
                                        CoordinateAxis secondAxis) {
  const ColumnList first = findAxisColumns(header, firstAxis);
  const ColumnList second = findAxisColumns(header, secondAxis);
  if (first.empty() || second.empty() || first == second) return std::nullopt;
  TableLayout layout{.columns = {first[0], second[0]}};
  attachHeader(layout, header.rows, header.index);
  if (const ColumnList& candidates = first.size() > 1 ? first : second; candidates.size() > 1) {
    layout.ambiguity = fmt::format("line {}: both {} and {} could be the coordinate", layout.header->line,
                                   quoteForMessage(layout.header->getCell(candidates[0])),
                                   quoteForMessage(layout.header->getCell(candidates[1])));
  }
  return layout;
}

std::optional<TableLayout> findGeographicColumns(const HeaderCandidate& header) {
  auto layout = findAxisPair(header, CoordinateAxis::Latitude, CoordinateAxis::Longitude);
  if (!layout) return std::nullopt;
  layout->system =
      layout->columns[0] < layout->columns[1] ? CoordinateSystem::LatLon : CoordinateSystem::LonLat;
  std::ranges::sort(layout->columns);
  return layout;
}

// "z" or "z (m)", or a heading that differs from that of x only in the axis, but not "z_score" beside "x".
std::optional<std::size_t> findZColumn(const HeaderCandidate& header, const TableLayout& layout) {
  const auto getQualifiers = [&](std::size_t column, CoordinateAxis axis) {
    const TableHeading& heading = header.headings[column];
    std::vector<std::string> qualifiers;
    for (std::size_t i = 0; i < heading.mainWordCount; ++i) {
      if (heading.findAxisWord(axis) != i) qualifiers.push_back(heading.words[i]);
    }
    return qualifiers;
  };
  for (const std::size_t column : findAxisColumns(header, CoordinateAxis::Z)) {
    const auto qualifiers = getQualifiers(column, CoordinateAxis::Z);
    const bool isAxis = qualifiers.empty() ||
                        qualifiers == getQualifiers(layout.columns[0], CoordinateAxis::X) ||
                        header.headings[column].hasOnlyWords({"z", "coord", "coordinate", "pos", "position",
                                                              "m", "mm", "height", "elevation", "depth"});
    if (isAxis && std::ranges::any_of(layout.dataRows,
                                      [&](const TableRow& row) { return isScalarCell(row.getCell(column)); }))
      return column;
  }
  return std::nullopt;
}

// GIS programs also export degrees as x and y, so `requestedSystem` overrides the plane.
std::optional<TableLayout> findPlaneColumns(const HeaderCandidate& header,
                                            std::optional<CoordinateSystem> requestedSystem) {
  auto layout = findAxisPair(header, CoordinateAxis::X, CoordinateAxis::Y);
  if (!layout) return std::nullopt;
  layout->system = requestedSystem.value_or(CoordinateSystem::Plane);
  if (layout->isGeographic()) return layout;
  const TableHeading xHeading = parseHeadings(layout->header, layout->units)[layout->columns[0]];
  if (!requestedSystem && xHeading.hasWord({"deg", "degree", "degrees", "wgs"}))
    layout->ambiguity = "x and y are in degrees, but the headings do not state which is the latitude";
  if (const auto zColumn = findZColumn(header, *layout)) layout->columns.push_back(*zColumn);
  return layout;
}

std::optional<CoordinateSystem> findPairOrder(const TableHeading& heading) {
  const auto latitude = heading.findAxisWord(CoordinateAxis::Latitude);
  const auto longitude = heading.findAxisWord(CoordinateAxis::Longitude);
  if (!latitude || !longitude) return std::nullopt;
  return *latitude < *longitude ? CoordinateSystem::LatLon : CoordinateSystem::LonLat;
}

// The system that a heading implies by convention. Unlike a stated order, an option may override it.
std::optional<CoordinateSystem> findConventionalSystem(const TableHeading& heading, bool isWktColumn) {
  if (isWktColumn)
    return heading.hasWord({"wgs", "geography", "geog", "gps"}) ? std::optional(CoordinateSystem::LonLat)
                                                                : std::nullopt;
  if (heading.hasWord({"gps"})) return CoordinateSystem::LatLon;
  return heading.hasWord({"x", "xy"}) ? std::optional(CoordinateSystem::Plane) : std::nullopt;
}

std::optional<TableLayout> findPointColumn(const HeaderCandidate& header,
                                           std::optional<CoordinateSystem> requestedSystem) {
  const auto isWktColumn = [&](std::size_t column) {
    return startsWithWktGeometry(header.sample.getCell(column));
  };
  ColumnList columns;
  for (std::size_t column = 0; column < header.headings.size(); ++column) {
    const TableHeading& heading = header.headings[column];
    const std::string_view cell = header.sample.getCell(column);
    const bool namesPosition = heading.hasWord({"coordinates", "coordinate", "coords", "coord", "koordinaten",
                                                "coordenadas", "coordonnées", "gps", "geo", "geolocation",
                                                "geocode", "geopoint", "location", "position", "point"});
    const bool namesBothAxes = findPairOrder(heading) || heading.hasWord({"xy"}) ||
                               (heading.hasWord({"x"}) && heading.hasWord({"y"}));
    if (isWktColumn(column) || (namesPosition && isPointCell(cell)) ||
        (namesBothAxes && splitCoordinatePair(cell)))
      columns.push_back(column);
  }
  if (columns.empty()) return std::nullopt;
  TableLayout layout{.columns = {columns[0]}};
  attachHeader(layout, header.rows, header.index);
  if (columns.size() > 1) {
    layout.ambiguity = fmt::format("line {}: both {} and {} could be the coordinates", layout.header->line,
                                   quoteForMessage(layout.header->getCell(columns[0])),
                                   quoteForMessage(layout.header->getCell(columns[1])));
  }
  const TableHeading& heading = header.headings[columns[0]];
  layout.system = findPairOrder(heading);
  if (!layout.system) layout.system = requestedSystem;
  if (!layout.system) layout.system = findConventionalSystem(heading, isWktColumn(columns[0]));
  return layout;
}

std::optional<TableLayout> findLayoutUnderHeader(const HeaderCandidate& header,
                                                 std::optional<CoordinateSystem> requestedSystem) {
  std::optional<TableLayout> layout;
  if (requestedSystem == CoordinateSystem::Plane) layout = findPlaneColumns(header, requestedSystem);
  if (!layout) layout = findGeographicColumns(header);
  if (layout) return layout;
  layout = findPlaneColumns(header, requestedSystem);
  // Beside x and y, only a WKT column with an SRID takes precedence: it may state a geographic system.
  const auto points = findPointColumn(header, requestedSystem);
  const bool prefersPoints =
      points && (!layout || header.sample.getCell(points->columns[0]).starts_with("SRID="));
  return prefersPoints ? points : layout;
}

// The nearest row above the values comes first, because a title may mention x and y. A few rows below follow,
// because the values may be part of a title.
std::vector<std::size_t> listHeaderIndices(TableRows rows, std::size_t firstValueIndex) {
  constexpr std::size_t kMaxNumericTitleRowCount = 10;
  std::vector<std::size_t> indices;
  for (std::size_t i = std::min(firstValueIndex, kMaxPreambleRowCount); i-- > 0;) indices.push_back(i);
  for (std::size_t i = firstValueIndex; i < std::min(rows.size(), firstValueIndex + kMaxNumericTitleRowCount);
       ++i)
    indices.push_back(i);
  std::erase_if(indices, [&](std::size_t i) {
    return isDecorationRow(rows[i]) || countCoordinateValues(rows[i]) == 2;
  });
  return indices;
}

}  // namespace

std::optional<TableLayout> findLabelledLayout(const Table& table,
                                              std::optional<CoordinateSystem> requestedSystem) {
  const TableRows rows = table.rows;
  const std::size_t firstValueIndex = findFirstValueRow(rows);
  for (const std::size_t index : listHeaderIndices(rows, firstValueIndex)) {
    const std::size_t sampleIndex =
        index < firstValueIndex ? firstValueIndex : index + findFirstValueRow(rows.subspan(index));
    const HeaderCandidate header{rows, index, parseHeadings(&rows[index]),
                                 sampleIndex < rows.size() ? rows[sampleIndex] : TableRow()};
    auto layout = findLayoutUnderHeader(header, requestedSystem);
    if (!layout) continue;
    if (layout->ambiguity.empty() && requestedSystem && requestedSystem != layout->system) {
      throw InputError(
          "--coordinates {} contradicts the headings on line {}, which state {}",
          kCoordinateSystemNames[static_cast<std::size_t>(*requestedSystem)], rows[index].line,
          kCoordinateSystemNames[static_cast<std::size_t>(layout->system.value_or(CoordinateSystem::Plane))]);
    }
    return layout;
  }
  return std::nullopt;
}

}  // namespace tourlab
