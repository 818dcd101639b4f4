#pragma once

#include <optional>

#include "core/formats/table.h"
#include "core/problem/instance.h"

namespace tourlab {

/// Reads rows of two cities and their distance; empty if `table` is no such list. Throws InputError if a pair
/// has no distance, or two different ones.
std::optional<Instance> parseEdgeList(const Table& table);

}  // namespace tourlab
