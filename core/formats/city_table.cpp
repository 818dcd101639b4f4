#include "core/formats/city_table.h"

#include <algorithm>
#include <cmath>

#include "core/formats/cell_values.h"
#include "core/formats/coordinate_checks.h"
#include "core/formats/delimited.h"
#include "core/formats/distance_matrix.h"
#include "core/formats/edge_list.h"
#include "core/formats/table_angles.h"
#include "core/formats/table_cities.h"
#include "core/formats/table_points.h"
#include "core/formats/wkt.h"

namespace tourlab {
namespace {

// Pairs under a heading such as "Location" are degrees in a known order if only one order keeps the latitudes
// within 90. The unusual order, longitude first, must not rest on a single row.
std::optional<CoordinateSystem> inferOrderFromRange(std::span<const Point> points) {
  const auto countBeyond = [&](double Point::* axis, double limit) {
    return std::ranges::count_if(points, [&](const Point& point) { return std::abs(point.*axis) > limit; });
  };
  const bool fitsHundredSquare = std::ranges::all_of(points, [](const Point& point) {
    return std::min(point.x, point.y) >= 0 && std::max(point.x, point.y) <= 100;
  });
  if (!mayBeDegrees(points, !fitsHundredSquare)) return std::nullopt;
  if (countBeyond(&Point::x, 90) == 0 && countBeyond(&Point::y, 90) > 0) return CoordinateSystem::LatLon;
  if (countBeyond(&Point::y, 90) == 0 && countBeyond(&Point::x, 90) > 1) return CoordinateSystem::LonLat;
  return std::nullopt;
}

bool hasAngleNotation(const TableLayout& layout) {
  const std::string_view cell = layout.findFirstCityRow().getCell(layout.columns[0]);
  return cell.find("°") != std::string_view::npos;
}

Instance readCities(const Table& table, TableLayout layout) {
  if (!layout.ambiguity.empty()) throwAmbiguousColumns(layout, layout.ambiguity);
  const auto makeDegreesError = [&] {
    return makePossibleDegreesError(makeTablePreview(layout.header, layout.dataRows));
  };
  const RowPointers rows = selectCityRows(layout);
  if (!layout.system) layout.system = findHemisphereOrder(layout);
  if (!layout.system && hasAngleNotation(layout)) throw makeDegreesError();
  std::vector<Point> points = readTablePoints(rows, layout, table.separator);
  const std::optional<std::size_t> nameColumn = findNameColumn(rows, layout);
  std::vector<std::string> names = readCityNames(rows, nameColumn);

  const bool hasHeadedPairs = layout.hasPointColumn() && layout.header != nullptr &&
                              !startsWithWktGeometry(rows.front()->getCell(layout.columns[0]));
  if (!layout.system && hasHeadedPairs) layout.system = inferOrderFromRange(points);
  if (!layout.system && mayBeDegrees(points, layout.hasPointColumn() || !names.empty()))
    throw makeDegreesError();
  Instance instance =
      makeInstance(std::move(points), layout.system.value_or(CoordinateSystem::Plane),
                   [&](std::size_t index) { return fmt::format("line {}", rows[index]->line); });
  instance.cityNames = std::move(names);
  instance.extraColumns = readExtraColumns(rows, layout, nameColumn);
  return instance;
}

Instance readInstance(const Table& table, const ReadOptions& options) {
  const auto requireNoOptions = [&](Instance distances) {
    if (options != ReadOptions())
      throw InputError(
          "holds distances and no coordinates, so --coordinates and --coordinate-columns do not apply");
    return distances;
  };
  if (auto matrix = parseDistanceMatrix(table)) return requireNoOptions(std::move(*matrix));
  if (!options.coordinateColumns.empty()) return readCities(table, findRequestedLayout(table, options));
  const auto layout = findLabelledLayout(table, options.coordinateSystem);
  if (!layout || !layout->ambiguity.empty()) {
    if (auto edges = parseEdgeList(table)) return requireNoOptions(std::move(*edges));
  }
  return readCities(table, layout ? *layout : findUnlabelledLayout(table, options.coordinateSystem));
}

}  // namespace

Dataset parseCityTable(const Table& table, const ReadOptions& options) {
  Dataset dataset;
  dataset.instances.push_back(readInstance(table, options));
  return dataset;
}

Dataset parseCityTable(std::string_view text, const ReadOptions& options) {
  return parseCityTable(splitTable(text), options);
}

bool hasCityData(const Table& table) {
  try {
    return findLabelledLayout(table, std::nullopt) || parseDistanceMatrix(table) || parseEdgeList(table);
  } catch (const InputError&) {
    // These functions throw only after they have recognised the table.
    return true;
  }
}

}  // namespace tourlab
