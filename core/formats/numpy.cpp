#include "core/formats/numpy.h"

#include <algorithm>

#include "core/formats/input_format.h"
#include "core/formats/point_collector.h"
#include "core/formats/zip_archive.h"
#include "core/problem/generators.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr const char* kArrayName = "locs";

std::string encodeCoordinates(std::span<const Instance> instances) {
  std::vector<double> values;
  for (const Instance& instance : instances) {
    for (const Point& point : instance.points) values.insert(values.end(), {point.x, point.y});
  }
  return encodeNpy<double>(values, {std::ssize(instances), instances.front().cityCount, 2});
}

Dataset parseNumpy(const FileContent& content, const ReadOptions& options) {
  const CoordinateArray array(content.getBytes());
  checkSetSize(array.getInstanceCount(), array.getInstanceCount() * array.getCityCount());
  Dataset dataset;
  for (std::int64_t i = 0; i < array.getInstanceCount(); ++i)
    dataset.instances.push_back(array.readInstance(i, options));
  return dataset;
}

}  // namespace

CoordinateArray::CoordinateArray(std::string_view bytes) : array_(bytes, {kArrayName}) {
  const std::vector<std::int64_t>& shape = array_.getShape();
  if (shape.size() < 2 || shape.size() > 3 || shape.back() != 2 || std::ranges::count(shape, 0) > 0) {
    throw InputError("the array's shape is {}, not (instances, cities, 2) or (cities, 2)",
                     array_.formatShape());
  }
  checkMaxCityCount(getCityCount());
}

Instance CoordinateArray::readInstance(std::int64_t index, const ReadOptions& options) const {
  std::vector<Point> points(getCityCount());
  std::int64_t element = index * getCityCount() * 2;
  for (Point& point : points) point = {array_.getValue(element++), array_.getValue(element++)};
  return interpretCoordinatePairs(
      std::move(points), options,
      [index](std::size_t city) { return fmt::format("instance {}, city {}", index, city + 1); },
      isSet() ? std::optional(CoordinateSystem::Plane) : std::nullopt);
}

extern const InputFormat kNpyFormat{
    .name = "NumPy array",
    .filePatterns = "*.npy",
    .isMatch = [](const FileContent& content) { return isNpy(content.getBytes()); },
    .parse = parseNumpy,
    .acceptsReadOptions = true};

extern const InputFormat kNpzFormat{
    .name = "NumPy archive",
    .filePatterns = "*.npz",
    .isMatch = [](const FileContent& content) { return isNpz(content.getBytes()); },
    .parse = parseNumpy,
    .acceptsReadOptions = true};

std::optional<std::string> findNpzDataLoss(std::span<const Instance> instances) {
  std::optional<std::string> loss;
  for (const Instance& instance : instances) {
    if (instance.cityCount == 0) throw InputError("there are no cities to save");
    if (instance.cityCount != instances.front().cityCount) {
      throw InputError("an .npz set needs instances of one size, but these have {} and {} cities",
                       instances.front().cityCount, instance.cityCount);
    }
    if (instance.metric == Metric::Explicit || isGeographic(instance.metric)) {
      throw InputError("an .npz set stores plane coordinates, and cannot keep the metric {}",
                       getMetricName(instance.metric));
    }
    if (hasThreeCoordinates(instance.metric)) {
      throw InputError("an .npz set stores two coordinates for each city, but these cities have three");
    }
    if (instance.metric != Metric::Euclidean) {
      loss = fmt::format("an .npz set stores only coordinates, so its lengths would be Euclidean, not {}{}",
                         getMetricName(instance.metric),
                         instance.fixedEdges.empty() ? "" : ", and the fixed edges would be lost");
    }
  }
  return loss;
}

std::string encodeNpz(std::span<const Instance> instances, NpzDataLoss dataLoss) {
  if (const auto loss = findNpzDataLoss(instances); loss && dataLoss == NpzDataLoss::Reject)
    throw InputError("{}; pass --coordinates-only to accept that", *loss);
  return encodeZip({{std::string(kArrayName) + ".npy", encodeCoordinates(instances)}});
}

}  // namespace tourlab
