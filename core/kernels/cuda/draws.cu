#include "core/kernels/cuda/argument_list.cuh"
#include "core/kernels/cuda/draws.h"

namespace tourlab::kernels::cuda {
namespace {

__global__ void uniformKernel(const __grid_constant__ ArgumentList<Random> randoms, int64_t count,
                              float* out) {
  forEachElement(count, [&](int64_t i) {
    Random random = randoms.getItem();
    random.discard(i);
    out[randoms.getIndex() * count + i] = static_cast<float>(random.nextUniform());
  });
}

}  // namespace

void drawUniforms(Stream stream, std::span<const Random> randoms, int64_t count, float* out) {
  launchForEach(stream, uniformKernel, randoms, count, out);
}

}  // namespace tourlab::kernels::cuda
