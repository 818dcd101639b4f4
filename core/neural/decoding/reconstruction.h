#pragma once

#include <cstdint>
#include <span>

#include "core/problem/instance.h"
#include "core/support/parallel.h"

namespace tourlab::neural {

class Policy;

/// Identifies the random choices of one iteration.
struct ReconstructionKey {
  std::uint64_t seed = 0;
  int iteration = 0;
  std::size_t firstInstance = 0;  ///< the index of the first instance in the whole set
};

/// Runs one iteration of reconstruction. It cuts each tour into segments of equal random length, at a random
/// offset and in a random direction, decodes each segment greedily between its end cities, and keeps it if it
/// became shorter. The instances must have the same size, and each tour keeps its first city. If it throws
/// Cancelled, the tours are still valid and no longer than before.
void reconstructTours(const Policy& policy, std::span<const Instance> instances, std::span<Tour> tours,
                      const ReconstructionKey& key, const ExecutionContext& execution);

}  // namespace tourlab::neural
