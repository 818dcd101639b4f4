#pragma once

#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>
#include <algorithm>
#include <memory>

namespace tourlab::neural {

// These allocate float32 tensors on the host without ATen's dispatcher, which costs more than a small kernel.

inline at::Tensor makeEmpty(at::IntArrayRef shape) { return at::detail::empty_cpu(shape, at::kFloat); }

inline at::Tensor makeZeros(at::IntArrayRef shape) {
  at::Tensor x = makeEmpty(shape);
  std::fill_n(x.data_ptr<float>(), x.numel(), 0.0F);
  return x;
}

}  // namespace tourlab::neural
