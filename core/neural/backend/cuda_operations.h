#pragma once

#include <memory>

#include "core/neural/backend/cuda_tensors.h"

// The CUDA backend. It is compiled in every build, but linked only in one that has the kernels.

namespace tourlab::neural {

std::unique_ptr<Operations> makeCudaOperations(at::Device device, Precision precision);
std::unique_ptr<LoopKernels> makeCudaLoopKernels(at::Device device, gpu::Operands operands);
/// Uses the ATen definition for a shape that the kernel does not cover.
Tensor applyCudaTokenLayer(const TokenBatch& tokens, const TokenLayer& layer, gpu::Operands operands);

}  // namespace tourlab::neural
