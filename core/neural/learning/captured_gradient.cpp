#include "core/neural/learning/captured_gradient.h"

#include <ATen/core/grad_mode.h>

#include <utility>

namespace tourlab::neural {

Gradient CapturedGradient::operator()(const Config& config, std::span<const Instance> batch,
                                      const GradientRequest& request) {
  const BatchTensors inputs = request.isImitation
                                  ? takeLabelledBatch(config, batch, request)
                                  : makeBatchTensors(config, policy_.getOperations(), batch, request);
  gradient_.run(CapturedTask::makeKey(config, batch, request), inputs,
                [this, config, request](const BatchTensors& tensors) {
                  outputs_ = {};
                  outputs_ = computeGradientTensors(config, policy_, baseline_, {}, tensors, request);
                });
  return outputs_.copyToHost();
}

void CapturedGradient::reset() {
  nextBatch_.reset();
  sampledOrder_ = sampledLengths_ = Tensor();
  outputs_ = {};
  sampling_.reset();
  gradient_.reset();
}

CapturedGradient::PendingBatch CapturedGradient::startLabelling(const Config& config,
                                                                std::vector<Instance> batch,
                                                                const GradientRequest& request) {
  const Operations& ops = policy_.getOperations();
  PendingBatch pending{request.step,
                       CapturedTask::makeKey(config, batch, request),
                       makeBatchTensors(config, ops, batch, request),
                       {}};
  sampling_.run(pending.key, pending.tensors, [this, config, request](const BatchTensors& tensors) {
    const at::NoGradGuard noGradient;
    const TspState sampled = sampleToursForExpert(
        config, policy_, {{}, 0, tensors, policy_.embedAndEncode(tensors.coordinates)}, request);
    sampledOrder_ = sampled.getTrajectory().order;
    sampledLengths_ = sampled.computeStepCosts(tensors.points).sum(2);
  });
  pending.tensors.sampledLengths = sampledLengths_.clone();
  pending.expertOrder = std::async(std::launch::async, [config, instances = std::move(batch),
                                                        tours = TspState(ops, sampledOrder_).getTours()] {
    return makeExpertOrder(config, instances, tours, config.runtime.getThreadCount());
  });
  return pending;
}

BatchTensors CapturedGradient::takeLabelledBatch(const Config& config, std::span<const Instance> batch,
                                                 const GradientRequest& request) {
  std::optional<PendingBatch> current = std::exchange(nextBatch_, std::nullopt);
  if (!current || current->step != request.step ||
      current->key != CapturedTask::makeKey(config, batch, request))
    current = startLabelling(config, {batch.begin(), batch.end()}, request);
  if (sampling_.isCaptured()) {
    GradientRequest nextRequest = request;
    ++nextRequest.step;
    nextBatch_ = startLabelling(config, generateTrainingBatch(config, nextRequest.step), nextRequest);
  }
  current->tensors.expertOrder = current->expertOrder.get().to(policy_.getOperations().getDevice());
  return current->tensors;
}

}  // namespace tourlab::neural
