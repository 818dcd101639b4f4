#include "core/formats/point_collector.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/support/text.h"

namespace tourlab {

Instance interpretCoordinatePairs(std::vector<Point> pairs, const ReadOptions& options,
                                  const RecordDescriber& describeRecord,
                                  std::optional<CoordinateSystem> defaultSystem) {
  using Columns = std::vector<std::string>;
  const Columns& columns = options.coordinateColumns;
  const bool isReversed = columns == Columns{"2", "1"};
  if (!columns.empty() && !isReversed && columns != Columns{"1", "2"})
    throw InputError("has two unnamed coordinates, so --coordinate-columns must be 1,2 or 2,1");
  if (isReversed) {
    for (Point& pair : pairs) std::swap(pair.x, pair.y);
  }
  return interpretUnlabelledPoints(std::move(pairs),
                                   {options.coordinateSystem ? options.coordinateSystem : defaultSystem},
                                   describeRecord);
}

void PointCollector::addPoint(int recordNumber, const Point& point, std::string_view name) {
  checkMaxCityCount(points_.size() + 1);
  points_.push_back(point);
  recordNumbers_.push_back(recordNumber);
  setNamesFrom(getPointCount() - 1, name);
}

void PointCollector::setNamesFrom(int firstIndex, std::string_view name) {
  // One record can name a million points, so the length limit bounds the memory of the copies.
  constexpr std::size_t kMaxNameBytes = 1000;
  if (name.empty()) return;
  names_.resize(points_.size());
  std::fill(names_.begin() + firstIndex, names_.end(),
            name.size() > kMaxNameBytes ? quoteForMessage(name) : std::string(name));
}

void PointCollector::reportSkippedRecords(int count, std::string_view description) {
  if (count > 0) skippedRecords_.push_back(fmt::format("{} ({})", description, count));
}

double PointCollector::parseCoordinate(int recordNumber, std::string_view field,
                                       std::string_view text) const {
  if (const auto value = parseReal(trimWhitespace(text))) return *value;
  throw InputError("{} {}: {} {} is not a number", recordType_, recordNumber, field, quoteForMessage(text));
}

Dataset PointCollector::makeDataset(const ReadOptions& options, CoordinateSystem defaultSystem) && {
  const std::string skipped = fmt::to_string(fmt::join(skippedRecords_, " and "));
  if (points_.empty()) throw InputError("has no points{}{}", skipped.empty() ? "" : ", only ", skipped);
  if (!names_.empty()) names_.resize(points_.size());
  Instance instance = interpretCoordinatePairs(
      std::move(points_), options,
      [&](std::size_t index) { return fmt::format("{} {}", recordType_, recordNumbers_[index]); },
      defaultSystem);
  instance.cityNames = std::move(names_);
  Dataset dataset;
  if (!skipped.empty()) {
    dataset.warnings.push_back(
        fmt::format("the cities are the {} points; the {} are not cities", instance.cityCount, skipped));
  }
  dataset.instances.push_back(std::move(instance));
  return dataset;
}

}  // namespace tourlab
