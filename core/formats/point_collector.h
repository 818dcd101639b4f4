#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/coordinate_checks.h"
#include "core/formats/dataset.h"

/// The steps that all readers of coordinate pairs share.
namespace tourlab {

/// Makes an instance from pairs that hold the file's first and second coordinate as x and y. The coordinate
/// system is that of `options`, or else `defaultSystem`, or else as `interpretUnlabelledPoints` decides.
Instance interpretCoordinatePairs(std::vector<Point> pairs, const ReadOptions& options,
                                  const RecordDescriber& describeRecord,
                                  std::optional<CoordinateSystem> defaultSystem = {});

/// Builds a dataset of one instance from a file's records.
class PointCollector {
 public:
  /// Error messages identify a record as `recordType` and its number: "feature 3".
  explicit PointCollector(std::string recordType) : recordType_(std::move(recordType)) {}

  int getPointCount() const { return static_cast<int>(points_.size()); }
  /// Throws InputError beyond the city limit.
  void addPoint(int recordNumber, const Point& point, std::string_view name = {});
  /// Names the points from `firstIndex` to the last one.
  void setNamesFrom(int firstIndex, std::string_view name);
  /// Notes that the file has `count` records of a kind that is not a city.
  void reportSkippedRecords(int count, std::string_view description);

  /// Throws InputError, naming the record and `field`, unless `text` is a number.
  double parseCoordinate(int recordNumber, std::string_view field, std::string_view text) const;

  TablePreview makePreview() const { return makePointPreview(points_); }
  /// Throws InputError if there are no points, or as `interpretCoordinatePairs` does.
  Dataset makeDataset(const ReadOptions& options, CoordinateSystem defaultSystem) &&;

 private:
  std::string recordType_;
  std::vector<Point> points_;
  std::vector<std::string> names_;  ///< ends at the last named point
  std::vector<int> recordNumbers_;
  std::vector<std::string> skippedRecords_;
};

}  // namespace tourlab
