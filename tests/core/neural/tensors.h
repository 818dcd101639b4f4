#pragma once

#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>
#include <gtest/gtest.h>

#include "core/neural/decoding/tsp_state.h"
#include "core/neural/model/instance_tensors.h"
#include "core/neural/model/policy.h"
#include "tests/support/expectations.h"

namespace tourlab::neural {

inline Tensor makeRandomTensor(at::IntArrayRef shape, Random& random, double scale = 1) {
  const Tensor tensor = at::empty(shape);
  for (float& value : std::span(tensor.data_ptr<float>(), tensor.numel()))
    value = static_cast<float>(scale * random.nextNormal());
  return tensor.requires_grad_();
}

/// Returns the differentiable log-probability [B, R, N - 1] of each action of `tours`, which has the same
/// number of consecutive tours for each instance of `coordinates`.
inline Tensor computeLogProbabilities(const Policy& policy, const Tensor& coordinates,
                                      const std::vector<Tour>& tours, double epsilon = 0) {
  const TspState state(policy.getOperations(), tours, coordinates.size(0));
  return policy.startSession(policy.embedAndEncode(coordinates), coordinates, state, StepReuse::Off)
      ->evaluateActions(state, epsilon)
      .logProbability;
}

inline std::unique_ptr<Policy> makeSeededPolicy(const Config& config,
                                                const Operations& ops = getFusedOperations()) {
  return makePolicy(config.model, ops, config.runtime.seed);
}

inline bool hasGpu() {
  return testing::captureInputError([] { requireDevice(Device::Cuda); }).empty();
}
inline bool hasCudaKernels() { return hasGpu() && supportsCudaKernels(requireDevice(Device::Cuda)); }

inline double computeRelativeError(const Tensor& actual, const Tensor& expected) {
  return ((actual - expected).norm() / expected.norm()).item<double>();
}

/// Succeeds if the largest error is within `tolerance` × max(1, the largest expected magnitude).
inline ::testing::AssertionResult isClose(const Tensor& actual, const Tensor& expected, double tolerance) {
  if (actual.sizes() != expected.sizes())
    return ::testing::AssertionFailure()
           << "the shape is " << actual.sizes() << ", expected " << expected.sizes();
  const auto error = (actual - expected).abs().max().item<double>();
  const auto size = expected.abs().max().item<double>();
  if (error <= tolerance * std::max(1.0, size)) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "the largest error is " << error << ", for values up to " << size;
}

}  // namespace tourlab::neural
