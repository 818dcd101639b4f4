#include "core/formats/tour_file.h"

#include <algorithm>

#include "core/formats/city_table.h"
#include "core/formats/delimited.h"
#include "core/formats/geojson.h"
#include "core/formats/number_reader.h"
#include "core/formats/tour_list.h"
#include "core/formats/tour_table.h"
#include "core/formats/tsplib.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

std::string getLowerCaseExtension(const std::filesystem::path& path) {
  return toLowerCase(path.extension().string());
}

bool hasGeoJsonExtension(const std::filesystem::path& path) {
  return getLowerCaseExtension(path) == ".geojson" || getLowerCaseExtension(path) == ".json";
}

// The output of `solve`: one row for each instance, with the city numbers in the cell `tour`.
Tour parseSolutionRows(const TableRow& header, TableRows rows, const Instance& instance) {
  const std::optional<std::size_t> instanceColumn = header.findCell("instance");
  const auto isMatch = [&](const TableRow& row) {
    return !row.isEmpty() && (rows.size() == 1 || !instanceColumn ||
                              parseInteger(row.getCell(*instanceColumn)) == instance.sourceIndex);
  };
  if (const auto matchCount = std::ranges::count_if(rows, isMatch); matchCount != 1)
    throw InputError("has {} tours for instance {}; expected 1", matchCount, instance.sourceIndex);
  return parseTourList(std::ranges::find_if(rows, isMatch)->getCell(*header.findCell("tour")), instance,
                       CityNumbering::Indices);
}

// The columns of a tour table that identify a stop.
struct StopColumns {
  explicit StopColumns(const TableRow& header)
      : stop(header.findCell("stop")),
        city(header.findCell("city")),
        x(header.findCell(header.findCell("longitude") ? "longitude" : "x")),
        y(header.findCell(header.findCell("longitude") ? "latitude" : "y")),
        z(header.findCell("z")) {}

  bool canIdentifyCities() const { return city || (x && y); }

  std::optional<std::size_t> stop, city, x, y, z;
};

std::vector<TourStop> parseStopRows(const StopColumns& columns, TableRows rows,
                                    std::optional<char> separator) {
  const auto getCell = [](const TableRow& row, std::optional<std::size_t> column) {
    return column ? row.getCell(*column) : std::string_view();
  };
  NumberReader numbers(separator);
  for (const TableRow& row : rows) {
    for (const auto column : {columns.x, columns.y, columns.z}) numbers.addSample(getCell(row, column));
  }
  std::vector<TourStop> stops;
  for (const TableRow& row : rows) {
    if (row.isEmpty()) continue;
    TourStop& stop = stops.emplace_back(
        TourStop{parseInteger(getCell(row, columns.stop)), parseInteger(getCell(row, columns.city))});
    if (getCell(row, columns.x).empty()) continue;
    stop.position = {numbers.readNumber(getCell(row, columns.x), "x", row.line),
                     numbers.readNumber(getCell(row, columns.y), "y", row.line),
                     columns.z ? numbers.readNumber(getCell(row, columns.z), "z", row.line) : 0};
  }
  return stops;
}

Tour parseTourTable(std::string_view text, const Instance& instance) {
  const Table table = splitTable(text);
  for (TableRows rows = table.rows; !rows.empty(); rows = rows.subspan(1)) {
    const TableRow& header = rows.front();
    if (const StopColumns columns(header); columns.canIdentifyCities())
      return resolveTourStops(parseStopRows(columns, rows.subspan(1), table.separator), instance);
    if (header.findCell("tour")) return parseSolutionRows(header, rows.subspan(1), instance);
  }
  throw InputError(
      "is not a tour; expected a TSPLIB tour, a list of city numbers, GeoJSON, or a table with a city or "
      "tour column");
}

}  // namespace

Tour parseTour(const FileContent& content, const Instance& instance) {
  const std::string_view text = content.getText();
  if (isGeoJson(text)) return resolveTourStops(parseGeoJsonStops(text), instance);
  if (isTourList(text)) return parseTourList(text, instance);
  if (hasTsplibTourSection(text)) return parseTsplibTour(text, instance);
  return parseTourTable(text, instance);
}

Tour readTour(const std::filesystem::path& path, const Instance& instance) {
  const std::string bytes = readFile(path);
  return prefixErrorsWithSource(path.string(), [&] { return parseTour(FileContent(bytes, path), instance); });
}

bool isTourOnly(const FileContent& content) {
  const std::string extension = getLowerCaseExtension(content.getPath());
  return extension == ".sol" || extension == ".tour" || isTsplibTour(content.getBytes());
}

void checkTourFile(const std::filesystem::path& path, const Instance& instance) {
  if (hasGeoJsonExtension(path) && !isGeographic(instance.metric)) {
    throw InputError("{}: GeoJSON requires cities with a latitude and a longitude, but the metric is {}",
                     path.string(), getMetricName(instance.metric));
  }
}

void saveTour(const std::filesystem::path& path, const Instance& instance, const Tour& tour,
              std::string_view method) {
  checkTourFile(path, instance);
  writeFileAtomically(path, hasGeoJsonExtension(path) ? encodeGeoJsonTour(instance, tour, method)
                            : getLowerCaseExtension(path) == ".csv"
                                ? formatTourTable(instance, tour)
                                : encodeTsplibTour(instance, tour, method));
}

}  // namespace tourlab
