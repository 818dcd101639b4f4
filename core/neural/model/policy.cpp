#include "core/neural/model/policy.h"

#include "core/neural/model/encoder_decoder_policy.h"
#include "core/neural/model/step_encoder_policy.h"

namespace tourlab::neural {

std::unique_ptr<Policy> makePolicy(const ModelConfig& config, const Operations& ops, std::uint64_t seed) {
  if (config.isStepEncoder()) return std::make_unique<StepEncoderPolicy>(config, ops, seed);
  return std::make_unique<EncoderDecoderPolicy>(config, ops, seed);
}

std::unique_ptr<Policy> copyPolicy(const Policy& policy, const Operations& ops) {
  std::unique_ptr<Policy> copy = makePolicy(policy.getConfig(), ops, /*seed=*/0);
  copy->getWeights().copyFrom(policy.getWeights());
  return copy;
}

NetworkCost estimatePolicyCost(const CostContext& context) {
  return context.config.isStepEncoder() ? StepNetwork::estimateCost(context)
                                        : EncoderDecoderPolicy::estimateCost(context);
}

int getMaxPolicyCities(const ModelConfig& config) {
  return config.isStepEncoder() ? kMaxCities : EncoderDecoderPolicy::getMaxCities(config);
}

}  // namespace tourlab::neural
