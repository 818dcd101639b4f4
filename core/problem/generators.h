#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/problem/instance.h"
#include "core/support/random.h"

namespace tourlab {

/// Distributions of cities in the unit square. `Mixed` samples one of the first four for each instance.
/// `Varied` is uniform for 3 instances in 8, clustered for 1, and from `sampleStructuredPoints` for 4.
enum class Distribution : std::uint8_t { Uniform, Clustered, Grid, Ring, Mixed, Varied };
inline constexpr auto kDistributionNames =
    std::to_array<std::string_view>({"uniform", "clustered", "grid", "ring", "mixed", "varied"});

/// The limits of a generated or loaded set: its instance count and its total city count.
inline constexpr std::int64_t kMaxInstances = 2'000'000;
inline constexpr std::int64_t kMaxCitiesInSet = 50'000'000;
/// Throws InputError if either limit is exceeded.
void checkSetSize(std::int64_t instanceCount, std::int64_t cityCount);

inline constexpr std::int64_t kMaxSeed = 4'294'967'295;

struct InstanceSpec {
  Distribution distribution = Distribution::Uniform;
  std::int64_t cityCount = 0;
  std::int64_t instanceCount = 1;
  std::int64_t seed = 0;
};

Instance generateInstance(Distribution distribution, std::int64_t cityCount, Random random);

/// Instance i depends only on the distribution, the city count, the seed, `stream`, `step` and i.
std::vector<Instance> generateInstances(const InstanceSpec& spec, RandomStream stream, std::int64_t step = 0);

/// A test set. A uniform one is exactly numpy's `seed(seed); uniform(size=(instanceCount, cityCount, 2))`.
/// Throws InputError if the sizes or the seed are out of range.
std::vector<Instance> generateTestSet(const InstanceSpec& spec);

}  // namespace tourlab
