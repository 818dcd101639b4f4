#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "core/kernels/cuda/views.h"

// Kernel launches and PTX instructions.

namespace tourlab::kernels::cuda {

inline void checkStatus(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

/// Returns the largest dynamic shared memory of a block on the current device.
inline std::size_t getMaxSharedBytes() {
  int device = 0;
  int byteCount = 0;
  checkStatus(cudaGetDevice(&device));
  checkStatus(cudaDeviceGetAttribute(&byteCount, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  return byteCount;
}

struct LaunchShape {
  dim3 blocks;
  int threadCount;
  std::size_t sharedBytes = 0;
};

template <class... Parameters, class... Arguments>
void launch(Stream stream, void (*kernel)(Parameters...), const LaunchShape& shape,
            const Arguments&... arguments) {
  // The limit is only ever raised, because a captured graph may depend on it.
  if (shape.sharedBytes > 0) {
    cudaFuncAttributes attributes{};
    checkStatus(cudaFuncGetAttributes(&attributes, kernel));
    if (const auto byteCount = static_cast<int>(shape.sharedBytes);
        byteCount > attributes.maxDynamicSharedSizeBytes)
      checkStatus(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, byteCount));
  }
  kernel<<<shape.blocks, shape.threadCount, shape.sharedBytes, static_cast<cudaStream_t>(stream.handle)>>>(
      arguments...);
  checkStatus(cudaGetLastError());
}

__device__ inline float* getSharedMemory() {
  extern __shared__ __align__(16) float sharedMemory[];
  return sharedMemory;
}

/// 2^x, with a relative error of about 2^-22.
__device__ inline float computeExp2(float x) {
  float result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

/// Rounds two values to bfloat16. `low` takes the low 16 bits.
__device__ inline std::uint32_t packBfloat16(float low, float high) {
  std::uint32_t result;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(result) : "f"(high), "f"(low));
  return result;
}

/// Transposes an 8 × 8 matrix of 16-bit values, of which each lane holds two.
__device__ inline std::uint32_t transposeMatrix(std::uint32_t pair) {
  std::uint32_t result;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(result) : "r"(pair));
  return result;
}

/// A 16 × 16 × 8 product of bfloat16 fragments, added to rows 0-7 (`top`) and 8-15 (`bottom`).
__device__ inline void multiplyBfloat16(float2& top, float2& bottom, const std::uint32_t (&a)[4],
                                        std::uint32_t b0, std::uint32_t b1) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(top.x), "+f"(top.y), "+f"(bottom.x), "+f"(bottom.y)
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

/// The same for a 16 × 8 × 8 product of TF32 fragments, which ignores each value's low 13 bits.
__device__ inline void multiplyTf32(float2& top, float2& bottom, const std::uint32_t (&a)[4],
                                    std::uint32_t b0, std::uint32_t b1) {
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(top.x), "+f"(top.y), "+f"(bottom.x), "+f"(bottom.y)
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

}  // namespace tourlab::kernels::cuda
