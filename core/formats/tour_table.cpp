#include "core/formats/tour_table.h"

#include <fmt/format.h>

#include "core/formats/csv_cells.h"
#include "core/formats/extra_columns.h"

namespace tourlab {

std::string formatTourTable(const Instance& instance, const Tour& tour) {
  const bool hasZ = hasThreeCoordinates(instance.metric);
  const ExtraColumnWriter extraColumns(instance);
  std::string csv = fmt::format("stop,city,name,{}{},distance_to_next{}\n",
                                isGeographic(instance.metric) ? "longitude,latitude" : "x,y",
                                hasZ ? ",z" : "", extraColumns.getHeadings());
  for (std::size_t stop = 0; stop < tour.size(); ++stop) {
    const int city = tour[stop];
    std::string coordinates = ",";
    if (!instance.points.empty()) {
      const auto [x, y, z] = instance.points[city];
      coordinates = hasZ ? fmt::format("{},{},{}", x, y, z) : fmt::format("{},{}", x, y);
    }
    csv += fmt::format("{},{},{},{},{}{}\n", stop + 1, city + 1, formatCsvText(instance.getCityLabel(city)),
                       coordinates, instance.getDistance(city, tour[(stop + 1) % tour.size()]),
                       extraColumns.formatCells(city));
  }
  return csv;
}

}  // namespace tourlab
