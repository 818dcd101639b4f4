#pragma once

#include <cstdint>

/// CUDA kernels over plain device memory, for compute capability 8.0 and later. Arrays are contiguous. Every
/// function enqueues its work and returns, so it can be captured in a graph. These headers need no CUDA
/// toolkit.
namespace tourlab::kernels::cuda {

using std::int64_t;

struct Stream {
  void* handle = nullptr;  ///< a cudaStream_t
};
struct BlasContext {
  void* handle = nullptr;  ///< a cublasHandle_t, which has its own stream
};

/// The precision of a product's operands. Arrays and sums are float32 in both cases.
enum class Operands : std::uint8_t { Float32, Bfloat16 };

template <class Integer>
constexpr Integer divideUp(Integer value, int divisor) {
  return (value + divisor - 1) / divisor;
}

/// The cities that each query may attend to; `neural::UnvisitedSet` explains the packing. Rollouts and
/// queries are indexed across all instances. A *packed* array has `unvisitedCount` columns for each query,
/// and a *dense* array has one column for each city.
struct UnvisitedSet {
  const std::int32_t* order = nullptr;  ///< [instanceCount, rolloutCount, cityCount]
  int instanceCount = 0;
  int rolloutCount = 0;
  int cityCount = 0;
  int stepCount = 0;
  int unvisitedCount = 0;
  bool shrinks = true;

  constexpr int getTotalRolloutCount() const { return instanceCount * rolloutCount; }
  constexpr int getQueryCount() const { return getTotalRolloutCount() * stepCount; }
  constexpr int getUnvisitedCount(int step) const { return shrinks ? unvisitedCount - step : unvisitedCount; }
  constexpr const std::int32_t* getOrder(int rollout) const { return order + int64_t{rollout} * cityCount; }
  constexpr int getCurrentCity(int rollout, int step) const {
    return shrinks ? getOrder(rollout)[unvisitedCount - step] : step;
  }
  /// Returns the row of `city` in a table [instanceCount, cityCount, ·].
  constexpr int64_t getCityRow(int rollout, int city) const {
    return int64_t{rollout / rolloutCount} * cityCount + city;
  }
};

}  // namespace tourlab::kernels::cuda
