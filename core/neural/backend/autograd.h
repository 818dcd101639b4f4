#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <vector>

/// Wraps LibTorch's autograd, so that only one file includes its headers, which are slow to compile.
namespace tourlab::neural {

using Tensors = std::vector<at::Tensor>;

/// Maps the outputs' gradients, which are contiguous, to the inputs' (undefined for an input without one).
using Backward = std::function<Tensors(const Tensors&)>;

/// Whether autograd is recording and any of `inputs`, which may be undefined, needs a gradient.
bool needsGradient(const Tensors& inputs);

/// Makes `outputs`, computed outside autograd, a differentiable function of `inputs`. `backward` may
/// capture either, and runs at most once.
Tensors makeDifferentiable(const Tensors& inputs, Tensors outputs, Backward backward);
/// Does the same for a single output.
at::Tensor makeOutputDifferentiable(const Tensors& inputs, const at::Tensor& output,
                                    std::function<Tensors(const at::Tensor&)> backward);

/// Returns the gradient of Σ outputs[i] · seeds[i] for each input, undefined for an unused one. No `.grad` is
/// written, so several threads may differentiate with respect to the same weights.
Tensors computeGradients(const Tensors& outputs, const Tensors& inputs, const Tensors& seeds = {});

}  // namespace tourlab::neural
