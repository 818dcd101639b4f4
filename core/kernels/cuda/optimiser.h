#pragma once

#include <span>

#include "core/kernels/cuda/views.h"

// Updates of many tensors in a few launches. The spans are host memory.

namespace tourlab::kernels::cuda {

struct Array {
  const float* data = nullptr;
  int64_t size = 0;
};

/// Adds each array's sum of squares to its element of `sums`.
void sumSquares(Stream stream, std::span<const Array> arrays, float* sums);

/// A weight matrix and its optimiser state. A vector has one row.
struct Parameter {
  const float* gradient = nullptr;
  float* weight = nullptr;
  float* mean = nullptr;
  float* square = nullptr;  ///< null under Muon
  int rowCount = 0;
  int columnCount = 0;
};

struct AdamStep {
  float gradientScale, meanRate, squareRate, stepSize, epsilon;  ///< each rate is 1 - β
};

void applyAdam(Stream stream, const AdamStep& step, std::span<const Parameter> parameters);

/// Muon's directions, as one batch of zero-padded matrices that have at least as many rows as columns.
/// Padding and transposition do not change a matrix's orthogonalisation.
struct MuonDirections {
  float* matrices = nullptr;  ///< [parameters, rowCount, columnCount]
  int rowCount = 0;
  int columnCount = 0;
};

/// Updates each momentum, and writes the Nesterov directions into zeroed `directions`.
void computeMuonDirections(Stream stream, std::span<const Parameter> parameters, float gradientScale,
                           float momentum, const MuonDirections& directions);
/// Subtracts `rate` × √max(1, columns / rows) × its direction from each weight.
void applyMuonDirections(Stream stream, std::span<const Parameter> parameters, float rate,
                         const MuonDirections& directions);

}  // namespace tourlab::kernels::cuda
