#pragma once

#include <optional>

#include "core/formats/table.h"
#include "core/problem/instance.h"

namespace tourlab {

/// Reads a full or triangular distance matrix, with or without labels; empty if `table` has another shape.
/// Throws InputError if the matrix is asymmetric or incomplete.
std::optional<Instance> parseDistanceMatrix(const Table& table);

}  // namespace tourlab
