#pragma once

#include <span>

#include "core/kernels/cuda/views.h"
#include "core/support/random.h"

namespace tourlab::kernels::cuda {

/// Writes each generator's next `count` results of `nextUniform` to a row of `out`. `randoms` is host memory.
void drawUniforms(Stream stream, std::span<const Random> randoms, int64_t count, float* out);

}  // namespace tourlab::kernels::cuda
