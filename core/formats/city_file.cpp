#include "core/formats/city_file.h"

#include "core/formats/csv_cells.h"
#include "core/formats/extra_columns.h"
#include "core/formats/tsplib.h"
#include "core/support/error.h"

namespace tourlab {
namespace {

std::string encodeCsv(const Instance& instance) {
  const bool hasDegrees = isGeographic(instance.metric);
  const bool hasNames = !instance.cityNames.empty();
  const ExtraColumnWriter extraColumns(instance);
  std::string csv = fmt::format("{}{}{}\n", hasNames ? "name," : "",
                                hasDegrees ? "longitude,latitude" : "x,y", extraColumns.getHeadings());
  for (int city = 0; city < instance.cityCount; ++city) {
    csv += fmt::format("{}{},{}{}\n", hasNames ? formatCsvText(instance.cityNames[city]) + "," : "",
                       instance.points[city].x, instance.points[city].y, extraColumns.formatCells(city));
  }
  return csv;
}

}  // namespace

CityFile encodeCities(const Instance& instance) {
  if (instance.cityCount == 0) throw InputError("there are no cities to save");
  if (!isDefinedBy2dPoints(instance))
    throw InputError("only cities with two coordinates, and no distance matrix or fixed edges, can be saved");
  if (instance.metric == Metric::Euclidean || instance.metric == Metric::GreatCircle)
    return {"csv", encodeCsv(instance)};
  return {"tsp", encodeTsplib(instance)};
}

}  // namespace tourlab
