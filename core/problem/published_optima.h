#pragma once

#include <optional>

#include "core/problem/instance.h"

namespace tourlab {

/// The proven optimum of a standard TSPLIB instance. Besides the name, the city count, the
/// fixed edges and the length of the tour in file order must match too.
std::optional<double> findPublishedOptimum(const Instance& instance);

}  // namespace tourlab
