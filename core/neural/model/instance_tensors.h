#pragma once

#include <ATen/core/Tensor.h>

#include <span>

#include "core/config/config.h"
#include "core/problem/instance.h"

namespace tourlab::neural {

/// Returns a policy's input [B, N, 2]: each instance's layout, in -1..1. All have the same size.
at::Tensor makeCoordinateTensor(std::span<const Instance> instances,
                                InputScaling scaling = InputScaling::BoundingBox);
/// Returns the points [B, N, 2] in the instances' own units.
at::Tensor makePointTensor(std::span<const Instance> instances);

}  // namespace tourlab::neural
