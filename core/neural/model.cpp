#include "core/neural/model.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/full.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/config/config_file.h"
#include "core/neural/decoding/search.h"
#include "core/neural/decoding/tsp_state.h"
#include "core/neural/learning/baseline.h"
#include "core/neural/model/instance_tensors.h"
#include "core/neural/requirements.h"
#include "core/support/error.h"

namespace tourlab {
namespace {

constexpr const char* kConfigKey = "tourlab.config";

Config readStoredConfig(const TensorFile& file) {
  const auto toml = file.metadata.find(kConfigKey);
  if (toml == file.metadata.end()) throw InputError("{}: is not a TourLab checkpoint", file.source);
  Config config = parseStoredPlan(toml->second, file.source).getInitialConfig();
  // A corrupt config must not make us allocate a network far larger than the file. Within this factor,
  // `Weights::load` reports the tensor that is missing.
  double storedValueCount = 0;
  for (const auto& [name, tensor] : file.tensors)
    storedValueCount += static_cast<double>(tensor.values.size());
  if (neural::estimatePolicyCost({config.model}).weightCount > 2 * storedValueCount) {
    throw InputError("{}: has too few weights for the architecture in its config", file.source);
  }
  return config;
}

}  // namespace

Model::Model(Config config, const neural::Policy& policy, const neural::Baseline* critic)
    : config_(std::move(config)), policy_(neural::copyPolicy(policy, neural::getFusedOperations())) {
  if (critic == nullptr) return;
  critic_ = neural::makeBaseline(*policy_, config_);
  critic_->getWeights().copyFrom(critic->getWeights());
}

Model::Model(const TensorFile& file)
    : config_(readStoredConfig(file)),
      policy_(neural::makePolicy(config_.model, neural::getFusedOperations(), config_.runtime.seed)) {
  policy_->getWeights().load(file, kPolicyPrefix);
  const bool hasBaseline = std::ranges::any_of(
      file.tensors, [](const auto& tensor) { return tensor.first.starts_with(kBaselinePrefix); });
  if (!getConfig().learning.usesCritic() || !hasBaseline) return;
  critic_ = neural::makeBaseline(*policy_, config_);
  critic_->getWeights().load(file, kBaselinePrefix);
}

Model Model::makeUntrained(const Config& config) {
  return {config, *neural::makePolicy(config.model, neural::getFusedOperations(), config.runtime.seed),
          nullptr};
}

TensorFile Model::save() const {
  TensorFile file;
  file.metadata[kConfigKey] = formatPlan(getConfig());
  policy_->getWeights().save(file, kPolicyPrefix);
  if (critic_) critic_->getWeights().save(file, kBaselinePrefix);
  return file;
}

bool Model::isFinite() const {
  const at::NoGradGuard noGradient;
  const auto isTensorFinite = [](const at::Tensor& tensor) {
    return std::isfinite(tensor.sum().item<double>());
  };
  constexpr int kCityCount = 8;
  const at::Tensor coordinates = neural::makeCoordinateTensor(generateTestSet({.cityCount = kCityCount}));
  const neural::Features cities = policy_->embedAndEncode(coordinates);
  // Saturating activations can hide an overflow in the scores, but not in the squares of the city vectors.
  if (!isTensorFinite(cities.computeVectors(policy_->getOperations()).square())) return false;

  neural::TspState state(policy_->getOperations(), {.cityCount = kCityCount});
  const auto session = policy_->startSession(cities, coordinates, state, neural::StepReuse::Off);
  while (!state.isTerminal()) {
    if (!isTensorFinite(session->scoreActions(state))) return false;
    state.applyActions(at::full({1, 1, 1}, state.getFeasibleActions().unvisitedCount - 1, at::kLong));
  }

  const auto areWeightsFinite = [&](const neural::Weights& weights) {
    return std::ranges::all_of(weights.getEntries(), isTensorFinite, &neural::Weights::Entry::tensor);
  };
  return areWeightsFinite(policy_->getWeights()) && (!critic_ || areWeightsFinite(critic_->getWeights()));
}

std::vector<Tour> Model::solve(std::span<const Instance> instances, const DecodeOptions& options,
                               const ExecutionContext& execution) const {
  for (const Instance& instance : instances) checkPolicyInput(getConfig().model, instance);
  if (options.device == Device::Cpu) return neural::searchTours(*policy_, instances, options, execution);
  const auto devicePolicy =
      neural::copyPolicy(*policy_, neural::getDeviceOperations(neural::requireDevice(options.device)));
  return neural::searchTours(*devicePolicy, instances, options, execution);
}

void Model::reconstructTour(const Instance& instance, Tour& tour, int iteration, std::uint64_t seed,
                            const ExecutionContext& execution) const {
  checkPolicyInput(getConfig().model, instance);
  neural::runReconstruction(*policy_, {&instance, 1}, {&tour, 1}, seed, iteration, execution);
}

}  // namespace tourlab
