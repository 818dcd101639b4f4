#include "core/neural/linear_probe.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linalg_solve.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/tensor.h>
#include <algorithm>
#include <memory>
#include <span>
#include "core/neural/backend/threads.h"

namespace tourlab {
namespace {

using at::Tensor;

Tensor makeMatrix(const std::vector<float>& values, std::int64_t rowCount) {
  return at::tensor(at::ArrayRef(values)).view({rowCount, -1}).to(at::kDouble);
}

Tensor makeInputs(const ProbeSamples& samples) {
  return at::cat(
      {at::ones({samples.rowCount, 1}, at::kDouble), makeMatrix(samples.features, samples.rowCount)}, 1);
}

}  // namespace

void LinearProbe::addSamples(const ProbeSamples& samples) {
  if (samples.rowCount == 0) return;
  neural::useThreads(1);
  const Tensor rows = at::cat({makeInputs(samples), makeMatrix(samples.targets, samples.rowCount)}, 1);
  const Tensor products = rows.t().mm(rows);
  const std::scoped_lock lock(mutex_);
  targetCount_ = std::ssize(samples.targets) / samples.rowCount;
  inputCount_ = rows.size(1) - targetCount_;
  products_.resize(products.numel());
  std::ranges::transform(products_, std::span(products.const_data_ptr<double>(), products_.size()),
                         products_.begin(), std::plus());
}

void LinearProbe::fitWeights() {
  // The penalty on a standardised feature's weight, for each row.
  constexpr double kPenalty = 1e-3;
  constexpr double kMinVariance = 1e-8;
  if (products_.empty()) return;
  neural::useThreads(1);
  const Tensor allMoments =
      at::tensor(at::ArrayRef(products_)).view({inputCount_ + targetCount_, -1}) / products_.front();
  targetVariance_ = (allMoments.diagonal() - allMoments[0].square())
                        .narrow(0, inputCount_, targetCount_)
                        .sum()
                        .item<double>();
  const Tensor moments = allMoments.narrow(0, 0, inputCount_);
  const Tensor inputMoments = moments.narrow(1, 0, inputCount_);
  const Tensor variances = (inputMoments.diagonal() - inputMoments[0].square()).clamp_min(kMinVariance);
  const Tensor weights = at::linalg_solve(inputMoments + (kPenalty * variances).diag(),
                                          moments.narrow(1, inputCount_, targetCount_))
                             .contiguous();
  weights_.assign(weights.const_data_ptr<double>(), weights.const_data_ptr<double>() + weights.numel());
}

std::optional<double> LinearProbe::computeScore(const ProbeSamples& samples) const {
  if (samples.rowCount == 0 || targetVariance_ < 1e-12) return std::nullopt;
  neural::useThreads(1);
  const Tensor targets = makeMatrix(samples.targets, samples.rowCount);
  const Tensor predictions =
      makeInputs(samples).mm(at::tensor(at::ArrayRef(weights_)).view({inputCount_, targetCount_}));
  return 1 - (predictions - targets).square().sum().item<double>() /
                 (targetVariance_ * static_cast<double>(samples.rowCount));
}

}  // namespace tourlab
