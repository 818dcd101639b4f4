#pragma once

#include "core/kernels/cuda/views.h"

// Reads and writes through an UnvisitedSet's order.

namespace tourlab::kernels::cuda {

/// Writes each query's row of `table` for its current city, plus its rollout's row of `offsets` if not null.
void gatherCurrentRows(Stream stream, const UnvisitedSet& set, int width, const float* table,
                       const float* offsets, float* out);
/// Adds to `dTable`, and writes `dOffsets` if it is not null.
void gatherCurrentRowsBackward(Stream stream, const UnvisitedSet& set, int width, const float* upstream,
                               float* dTable, float* dOffsets);

/// Writes packed distances from each query's current city.
void computeDistances(Stream stream, const UnvisitedSet& set, const float* coordinates, float* out);

/// Both conversions write 0 for the visited cities, so each is the other's backward pass.
void packColumns(Stream stream, const UnvisitedSet& set, const float* dense, float* packed);
void unpackColumns(Stream stream, const UnvisitedSet& set, const float* packed, float* dense);

}  // namespace tourlab::kernels::cuda
