#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/formats/numpy_array.h"
#include "core/formats/read_options.h"
#include "core/problem/instance.h"

/// NumPy arrays of coordinates, with shape (instances, cities, 2) or (cities, 2).
namespace tourlab {

/// Reads instances one at a time from an `.npy` file, or from the array `locs` of an `.npz` file.
class CoordinateArray {
 public:
  /// `bytes` must outlive this object. Throws InputError for another shape.
  explicit CoordinateArray(std::string_view bytes);

  /// Whether the array has an instance axis. Sets are planar; a bare list of cities may hold degrees.
  bool isSet() const { return array_.getShape().size() == 3; }
  std::int64_t getInstanceCount() const { return isSet() ? array_.getShape()[0] : 1; }
  std::int64_t getCityCount() const { return array_.getShape()[isSet() ? 1 : 0]; }
  Instance readInstance(std::int64_t index, const ReadOptions& options = {}) const;

 private:
  NumpyArray array_;
};

/// Describes what an `.npz` file would change about the instances' tour lengths; nullopt if nothing. Throws
/// InputError unless the instances have one size and two plane coordinates for each city.
std::optional<std::string> findNpzDataLoss(std::span<const Instance> instances);

enum class NpzDataLoss : std::uint8_t { Reject, Accept };

/// An archive with the float64 array `locs`. Throws InputError if `findNpzDataLoss` does, or if it reports a
/// loss that `dataLoss` rejects.
std::string encodeNpz(std::span<const Instance> instances, NpzDataLoss dataLoss = NpzDataLoss::Reject);

}  // namespace tourlab
