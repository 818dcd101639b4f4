#include "core/neural/learning/policy_gradient.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>

#include <numeric>

#include "core/neural/backend/shards.h"
#include "core/neural/backend/threads.h"

namespace tourlab::neural {
namespace {

void accumulate(Tensor& sum, const Tensor& term) {
  if (!term.defined()) return;
  // Autograd may return the same tensor as the gradient of two inputs, so `term` is never written. A GPU
  // avoids the copy's launch, and a CPU avoids the allocation of each sum.
  if (term.is_cuda()) {
    sum = (sum.defined() ? sum + term : term).contiguous();
  } else {
    sum = sum.defined() ? sum.add_(term) : term.clone(at::MemoryFormat::Contiguous);
  }
}

// The autograd graph is split after the embedding and after the encoder, so that each stage can use its own
// shard size. The later stage's input is a detached slice, which is a leaf of its graph.
Features detachSlice(const Features& whole, int64_t first, int64_t count) {
  const auto makeLeaf = [](const Tensor& x) {
    return x.defined() ? x.detach().requires_grad_(x.requires_grad()) : x;
  };
  return {makeLeaf(whole.values.narrow(0, first, count)), makeLeaf(whole.basis)};
}

// Returns the tensor of `features` that depends on weights.
const Tensor& getLearnedTensor(const Features& features) {
  return features.basis.defined() ? features.basis : features.values;
}

// Returns the gradient of that tensor of `whole`, given those of its slices in order.
Tensor joinSlices(const Features& whole, const Tensors& gradients) {
  if (gradients.size() == 1 || !gradients.front().defined()) return gradients.front();
  return whole.basis.defined() ? at::stack(gradients).sum(0) : at::cat(gradients);
}

// One worker's sums over its shards.
struct WorkerSums {
  // Runs one stage's backward pass. Adds to the weight gradients, and returns the gradient of `input`, if
  // that is not null and depends on weights.
  Tensor backward(const Tensor& output, const Tensors& seed, Tensors inputs, const Features* input) {
    if (!output.requires_grad()) return {};
    const bool hasLearnedInput = input != nullptr && getLearnedTensor(*input).requires_grad();
    if (hasLearnedInput) inputs.push_back(getLearnedTensor(*input));
    const Tensors gradients = computeGradients({output}, inputs, seed);
    for (std::size_t i = 0; i < weights.size(); ++i) accumulate(weights[i], gradients[i]);
    return hasLearnedInput ? gradients.back() : Tensor();
  }

  Tensors weights;
  Tensors embedded;  // for each shard
  Tensor statistics;
};

// Adds the other workers' sums to the first's, and returns each total's squared norm.
Tensor reduceSums(const Operations& ops, std::vector<WorkerSums>& sums, const Tensors& weights) {
  const auto workers = static_cast<int>(sums.size());
  const LoopKernels* kernels = ops.getLoopKernels();
  Tensors squares(weights.size());
  runOnEachWorker(workers, [&](int worker) {
    for (std::size_t i = worker; i < weights.size(); i += workers) {
      Tensor& total = sums[0].weights[i];
      for (int other = 1; other < workers; ++other) accumulate(total, sums[other].weights[i]);
      if (!total.defined()) total = weights[i].new_zeros(weights[i].sizes());
      if (kernels == nullptr) squares[i] = total.flatten().dot(total.flatten());
    }
  });
  return kernels != nullptr ? kernels->computeSquaredNorms(sums[0].weights) : at::stack(squares);
}

}  // namespace

GradientTensors computeGradientTensors(const Config& config, const Policy& policy, const Baseline& baseline,
                                       std::span<const Instance> batch, const BatchTensors& tensors,
                                       const GradientRequest& request) {
  const Capabilities capabilities = policy.getOperations().getCapabilities();
  const int threads = capabilities.getWorkerCount(config.runtime.getThreadCount());
  useThreads(threads);
  Tensors weights = policy.getWeights().listTrainable();
  const std::size_t policyCount = weights.size();
  for (const Tensor& weight : baseline.getWeights().listTrainable()) weights.push_back(weight);

  // Batch norm needs the whole batch, so the embedding runs before the shards, and its backward pass after
  // them.
  const Tensor& coordinates = tensors.coordinates;
  const Features embedded = policy.embed(coordinates, &tensors.dropout);

  const auto sizes = ShardSizes::select(capabilities, policy.getConfig(), coordinates.size(1),
                                        config.learning.getRolloutCount(coordinates.size(1)));
  const Sharding sharding(coordinates.size(0), sizes.encoded, threads);
  std::vector<WorkerSums> sums(sharding.getWorkerCount(), {Tensors(weights.size()), {}, {}});
  sharding.forEachShard([&](int worker, Shard shard) {
    WorkerSums& sum = sums[worker];
    const Features input = detachSlice(embedded, shard.first, shard.count);
    const Features encoded = policy.encode(input, coordinates.narrow(0, shard.first, shard.count));
    Tensors slices;
    for (int64_t doneCount = 0; doneCount < shard.count; doneCount += sizes.decoded) {
      const Shard subshard{shard.first + doneCount, std::min(sizes.decoded, shard.count - doneCount)};
      const Features cities = detachSlice(encoded, doneCount, subshard.count);
      const EncodedShard encodedShard{batch.empty() ? batch : batch.subspan(subshard.first, subshard.count),
                                      subshard.first, tensors.slice(subshard.first, subshard.count), cities};
      const Loss loss = request.isImitation
                            ? computeImitationLoss(config, policy, encodedShard, request)
                            : computeReinforcementLoss(config, policy, baseline, encodedShard, request);
      const double batchFraction =
          static_cast<double>(subshard.count) / static_cast<double>(coordinates.size(0));
      slices.push_back(sum.backward(loss.total * batchFraction, {}, weights, &cities));
      accumulate(sum.statistics, loss.statistics * batchFraction);
    }
    sum.embedded.push_back(
        sum.backward(getLearnedTensor(encoded), {joinSlices(encoded, slices)}, weights, &input));
  });

  Tensor statistics;
  Tensors slices;
  for (const WorkerSums& sum : sums) {
    slices.insert(slices.end(), sum.embedded.begin(), sum.embedded.end());
    accumulate(statistics, sum.statistics);
  }
  sums[0].backward(getLearnedTensor(embedded), {joinSlices(embedded, slices)}, weights, nullptr);

  const Tensor squares = reduceSums(policy.getOperations(), sums, weights);
  return {sums[0].weights, policyCount, at::cat({statistics, squares})};
}

GradientTensors computeShardedGradient(const Policy& policy, const Sharding& sharding,
                                       const std::function<Loss(Shard)>& computeLoss) {
  const Tensors weights = policy.getWeights().listTrainable();
  std::vector<WorkerSums> sums(sharding.getWorkerCount(), {Tensors(weights.size()), {}, {}});
  sharding.forEachShard([&](int worker, Shard shard) {
    const Loss loss = computeLoss(shard);
    sums[worker].backward(loss.total, {}, weights, nullptr);
    accumulate(sums[worker].statistics, loss.statistics);
  });
  Tensor statistics;
  for (const WorkerSums& sum : sums) accumulate(statistics, sum.statistics);
  const Tensor squares = reduceSums(policy.getOperations(), sums, weights);
  return {sums[0].weights, weights.size(), at::cat({statistics, squares})};
}

Gradient GradientTensors::copyToHost() const {
  const Tensor hostScalars = scalars.cpu();
  const std::span values(hostScalars.const_data_ptr<float>(), hostScalars.numel());
  const auto computeNorm = [](std::span<const float> squares) {
    return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
  };
  const auto squares = values.last(weights.size());
  const auto critic = weights.begin() + static_cast<std::ptrdiff_t>(policyCount);
  return {{weights.begin(), critic},
          {critic, weights.end()},
          computeNorm(squares.first(policyCount)),
          computeNorm(squares.subspan(policyCount)),
          {values[0], values[1], values[2], values[3], values[4], values[5]}};
}

Gradient computePolicyGradient(const Config& config, const Policy& policy, const Baseline& baseline,
                               std::span<const Instance> batch, const GradientRequest& request) {
  return computeGradientTensors(config, policy, baseline, batch,
                                makeBatchTensors(config, policy.getOperations(), batch, request), request)
      .copyToHost();
}

}  // namespace tourlab::neural
