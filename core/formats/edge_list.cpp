#include "core/formats/edge_list.h"

#include <algorithm>

#include "core/formats/distance_collector.h"
#include "core/formats/number_reader.h"
#include "core/formats/table_city_names.h"
#include "core/formats/table_heading.h"
#include "core/formats/table_rows.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

struct EdgeColumns {
  std::size_t from = 0;
  std::size_t to = 1;
  std::size_t distance = 2;
};

ColumnList findColumnsByHeading(const std::vector<TableHeading>& headings, WordList words) {
  ColumnList columns;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    const TableHeading& heading = headings[column];
    const bool isCoordinate = std::ranges::any_of(
        std::initializer_list<CoordinateAxis>{CoordinateAxis::Latitude, CoordinateAxis::Longitude,
                                              CoordinateAxis::X, CoordinateAxis::Y},
        [&](CoordinateAxis axis) { return heading.hasAxisWord(axis); });
    if (heading.hasWord(words) && !isCoordinate) columns.push_back(column);
  }
  return columns;
}

// A distance takes precedence over a cost, and a cost over a duration.
std::optional<std::size_t> findDistanceColumn(const TableRow& header,
                                              const std::vector<TableHeading>& headings,
                                              const EdgeColumns& endpoints) {
  for (const WordList words :
       {WordList{"distance", "dist", "length", "distanz", "entfernung", "distancia"},
        WordList{"km", "kilometres", "kilometers", "mi", "miles", "metres", "meters"},
        WordList{"cost", "weight"}, WordList{"time", "duration", "minutes", "seconds", "hours"}}) {
    ColumnList columns = findColumnsByHeading(headings, words);
    std::erase_if(columns,
                  [&](std::size_t column) { return column == endpoints.from || column == endpoints.to; });
    if (columns.size() > 1) {
      throw InputError("line {}: both {} and {} could be the distance; remove or rename one", header.line,
                       quoteForMessage(header.getCell(columns[0])),
                       quoteForMessage(header.getCell(columns[1])));
    }
    if (!columns.empty()) return columns.front();
  }
  return header.getCellCount() == 3 ? std::optional(3 - endpoints.from - endpoints.to) : std::nullopt;
}

// Headings such as "from" and "to", or any two that precede a distance, such as "city1,city2,distance".
std::optional<EdgeColumns> findNamedColumns(const TableRow& header) {
  const std::vector<TableHeading> headings = parseHeadings(&header);
  const auto from = findColumnsByHeading(
      headings, {"from", "origin", "orig", "source", "src", "start", "input", "von", "origen"});
  const auto to = findColumnsByHeading(
      headings, {"to", "destination", "dest", "dst", "target", "end", "nach", "destino"});
  EdgeColumns columns;
  if (!from.empty() && !to.empty() && from[0] != to[0]) {
    columns = {from[0], to[0]};
  } else if (headings.size() < 3 || !headings[0].hasWord({"city", "node", "vertex", "i", "u"}) ||
             !headings[1].hasWord({"city", "node", "vertex", "j", "v"})) {
    return std::nullopt;
  }
  const auto distance = findDistanceColumn(header, headings, columns);
  if (!distance) return std::nullopt;
  columns.distance = *distance;
  return columns;
}

// Without headings, only the structure tells edges from "id,x,y": every pair of at least four cities is
// listed.
bool listsEveryPair(RowSpan rows) {
  CityNameIndex cities;
  for (const TableRow* row : rows) {
    cities.addName(row->getCell(0));
    cities.addName(row->getCell(1));
    const std::size_t count = cities.getNames().size();
    if (row->getCellCount() != 3 || count * (count - 1) / 2 > rows.size()) return false;
  }
  const std::size_t cityCount = cities.getNames().size();
  if (cityCount < 4) return false;
  std::vector<bool> isListed(cityCount * (cityCount - 1) / 2);
  for (const TableRow* row : rows) {
    const int from = cities.addName(row->getCell(0));
    const int to = cities.addName(row->getCell(1));
    if (from != to) {
      isListed[Instance::getWeightIndex(from, to)] = true;
    } else if (parseReal(row->getCell(2)) != 0) {
      return false;
    }
  }
  return std::ranges::find(isListed, false) == isListed.end();
}

// Integer ids are numbered in ascending order, and names in order of appearance.
CityNameIndex indexCities(RowSpan rows, const EdgeColumns& columns) {
  CityNameIndex cities;
  std::vector<std::string_view> names;
  for (const TableRow* row : rows) {
    for (const std::size_t column : {columns.from, columns.to}) {
      if (row->getCell(column).empty()) throw InputError("line {}: a city of the edge is empty", row->line);
      if (cities.addName(row->getCell(column)) == std::ssize(names)) names.push_back(row->getCell(column));
    }
    if (names.size() > kMaxMatrixCityCount)
      throw InputError("has edges between more than {} cities", kMaxMatrixCityCount);
  }
  if (!std::ranges::all_of(names, [](std::string_view name) { return parseInteger(name).has_value(); }))
    return cities;
  std::ranges::stable_sort(names, {}, parseInteger);
  cities = {};
  for (const std::string_view name : names) cities.addName(name);
  return cities;
}

Instance readEdges(RowSpan rows, const EdgeColumns& columns, std::optional<char> separator) {
  if (rows.empty()) throw InputError("has no cities");
  CityNameIndex cities = indexCities(rows, columns);
  NumberReader reader(separator);
  for (const TableRow* row : rows) reader.addSample(row->getCell(columns.distance));
  DistanceCollector collector(cities.getNames().size(), cities.getNames(), rows.size());
  for (const TableRow* row : rows) {
    const int from = cities.addName(row->getCell(columns.from));
    const int to = cities.addName(row->getCell(columns.to));
    if (from != to)
      collector.addDistance(
          from, to, reader.readNumber(row->getCell(columns.distance), "distance", row->line), row->line);
  }
  return collector.takeInstance();
}

// Drops repeated headers, units and totals, and rejects rows whose cells an unquoted separator has shifted.
RowPointers selectEdgeRows(RowSpan rows, const TableRow& header, const EdgeColumns& columns) {
  RowPointers edges;
  for (const TableRow* row : rows) {
    const bool hasNoCities = row->getCell(columns.from).empty() && row->getCell(columns.to).empty();
    const bool isTotal = row->getCell(columns.to).empty() && isSummaryLabel(row->getCell(0));
    if (hasNoCities || isTotal || row->hasSameCells(header)) continue;
    checkCellCount(*row, header);
    edges.push_back(row);
  }
  return edges;
}

}  // namespace

std::optional<Instance> parseEdgeList(const Table& table) {
  RowPointers content = selectContentRows(table.rows);
  while (!content.empty() && content.back()->getCellCount() == 1 && isNoteRow(*content.back()))
    content.pop_back();
  const RowSpan rows = content;
  for (std::size_t index = 0; index < std::min(rows.size(), kMaxTitleRowCount); ++index) {
    if (isNumericCell(rows[index]->getCell(2))) {
      if (!listsEveryPair(rows.subspan(index))) break;
      return readEdges(rows.subspan(index), {}, table.separator);
    }
    if (const auto columns = findNamedColumns(*rows[index]))
      return readEdges(selectEdgeRows(rows.subspan(index + 1), *rows[index], *columns), *columns,
                       table.separator);
  }
  return std::nullopt;
}

}  // namespace tourlab
