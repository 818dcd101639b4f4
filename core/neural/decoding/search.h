#pragma once

#include <span>
#include <vector>

#include "core/neural/decoding/decode_options.h"
#include "core/problem/instance.h"
#include "core/support/parallel.h"

namespace tourlab::neural {

class Policy;

/// Returns the shortest tour that `options` finds for each instance. The instances may differ in size. Random
/// actions depend only on the seed and the instance's index. Throws Cancelled if a stop is requested.
std::vector<Tour> searchTours(const Policy& policy, std::span<const Instance> instances,
                              const DecodeOptions& options, const ExecutionContext& execution);

/// Improves `tours` by iteration `iteration`, counted from 1, of DecodeMode::Reconstruct; see
/// `reconstructTours`. The instances may differ in size.
void runReconstruction(const Policy& policy, std::span<const Instance> instances, std::span<Tour> tours,
                       std::uint64_t seed, int iteration, const ExecutionContext& execution);

}  // namespace tourlab::neural
