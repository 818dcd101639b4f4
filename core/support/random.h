#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

namespace tourlab {

/// Separates the random streams, so that no seed makes training instances equal validation or test
/// instances. The values are part of the run format.
enum class RandomStream : std::uint8_t {
  Weights = 1,
  Training = 2,
  Validation = 3,
  Test = 4,
  Sampling = 5,
  Dropout = 6,
  BaselineUpdate = 7,
  Search = 8,
  CriticWeights = 9,
  Size = 10,
  Sweep = 11,
  Labels = 12,
  Reconstruction = 13,
  Holdout = 14,
  Analysis = 15,
};

/// SplitMix64's finaliser, folding `value` into `hash`.
constexpr std::uint64_t mixHash(std::uint64_t hash, std::uint64_t value) {
  std::uint64_t z = hash + value + 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

/// A counter-based generator, keyed by its constructor's arguments. A run therefore has no generator state to
/// save, and its random numbers do not depend on how the work is divided among threads.
class Random {
 public:
  Random(std::uint64_t seed, RandomStream stream, std::uint64_t step = 0, std::uint64_t instance = 0)
      : state_(mixHash(mixHash(mixHash(mixHash(0, seed), static_cast<std::uint64_t>(stream)), step),
                       instance)) {}

  constexpr std::uint64_t nextBits() { return mixHash(state_ += kIncrement, 0); }
  /// Skips `count` results of `nextBits`.
  constexpr void discard(std::uint64_t count) { state_ += count * kIncrement; }

  /// Uniform in [0, 1).
  constexpr double nextUniform() { return static_cast<double>(nextBits() >> 11) * 0x1p-53; }
  double nextUniform(double low, double high) { return low + (high - low) * nextUniform(); }

  /// Uniform in [0, count).
  int nextIndex(int count) {
    return static_cast<int>((nextBits() >> 32) * static_cast<std::uint64_t>(count) >> 32);
  }

  /// Makes the first `count` elements of `values` a uniform sample of all, in random order.
  template <class Values>
  void shuffleFront(Values& values, int count) {
    const auto size = static_cast<int>(values.size());
    for (int i = 0; i < count; ++i) std::swap(values[i], values[i + nextIndex(size - i)]);
  }

  double nextNormal() {
    const double radius = std::sqrt(-2 * std::log(1 - nextUniform()));
    return radius * std::cos(2 * std::numbers::pi * nextUniform());
  }

 private:
  static constexpr std::uint64_t kIncrement = 0x9e3779b97f4a7c15;

  std::uint64_t state_;
};

}  // namespace tourlab
