#pragma once

#include "core/kernels/cuda/views.h"

namespace tourlab::kernels::cuda {

/// A batch of row-major matrices, which are stored transposed if `isTransposed`.
struct MatmulInput {
  const float* data = nullptr;
  bool isTransposed = false;
};

struct MatmulShape {
  int64_t rowCount = 0;
  int64_t innerCount = 0;
  int64_t columnCount = 0;
  int64_t batchSize = 1;
};

/// out = productScale × a × b + outScale × out, through cuBLAS. `out` is not read if `outScale` is 0.
void multiply(BlasContext context, Operands operands, const MatmulShape& shape, MatmulInput a, MatmulInput b,
              float* out, float productScale = 1, float outScale = 0);

}  // namespace tourlab::kernels::cuda
