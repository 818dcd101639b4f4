#pragma once

#include <cstddef>
#include <cstdint>

/// SIMD kernels over plain memory, dispatched at run time. They use the calling thread only.
namespace tourlab::kernels {

/// Rows of floats, `stride` apart.
template <class Float>
struct Rows {
  Float* data = nullptr;
  std::size_t stride = 0;

  Float* operator[](std::size_t row) const { return data + row * stride; }
  Rows getSubview(std::size_t row, std::size_t column = 0) const {
    return {data + row * stride + column, stride};
  }
  operator Rows<const Float>() const { return {data, stride}; }  // NOLINT(*-explicit-*)
};
using InputRows = Rows<const float>;
using OutputRows = Rows<float>;

/// The shape of a product of a matrix [rows, depth] and a matrix [depth, columns].
struct ProductShape {
  std::size_t rows, columns, depth;
};

/// Score rows are padded to a multiple of this, which is a multiple of the vector length on every target.
inline constexpr std::size_t kSlotMultiple = 16;

/// Added to the variance in every normalisation.
inline constexpr float kNormEpsilon = 1e-5F;

constexpr std::size_t roundUp(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// The cities that each query may attend to; `neural::UnvisitedSet` explains the packing.
///
/// A *query array* has one row for each (instance, rollout, step), and a *table* one for each (instance,
/// city). A *score array* is a query array of `getSlotCount()` columns, where column j belongs to city
/// `order[j]` and the columns from `getUnvisitedCount(step)` on are 0.
struct UnvisitedSet {
  const std::int32_t* order = nullptr;  ///< [instances, rollouts, cities]
  std::size_t instanceCount = 0;
  std::size_t rolloutCount = 0;
  std::size_t cityCount = 0;
  std::size_t steps = 0;
  std::size_t unvisitedCount = 0;
  bool shrinks = true;

  std::size_t getUnvisitedCount(std::size_t step) const {
    return shrinks ? unvisitedCount - step : unvisitedCount;
  }
  std::size_t getSlotCount() const { return roundUp(unvisitedCount, kSlotMultiple); }
  std::size_t getQueryCount() const { return instanceCount * rolloutCount * steps; }

  /// In the following functions, rollouts are indexed across all instances.
  std::size_t getTotalRolloutCount() const { return instanceCount * rolloutCount; }
  const std::int32_t* getOrder(std::size_t rollout) const { return order + rollout * cityCount; }
  std::size_t getFirstQueryRow(std::size_t rollout) const { return rollout * steps; }
  std::size_t getFirstCityRow(std::size_t rollout) const { return rollout / rolloutCount * cityCount; }
};

}  // namespace tourlab::kernels
