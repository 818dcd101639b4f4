#pragma once

#include "core/neural/learning/baseline.h"

namespace tourlab::neural {

/// `critic`: estimates the whole tour's length from the cities, by three rounds of additive attention.
std::unique_ptr<Baseline> makeTourCritic(const Config& config, const Operations& ops);
NetworkCost estimateTourCriticCost(const CostContext& context);

/// `td-critic`: estimates the remaining length at every step, and each action's advantage by TD(λ).
std::unique_ptr<Baseline> makeStepCritic(const Config& config, const Operations& ops);
NetworkCost estimateStepCriticCost(const CostContext& context);

/// Returns each step's λ-weighted sum of temporal-difference errors, [B, R, T], given `estimates` of the
/// remaining length before each step. After the last step, the remaining length is the closing edge.
Tensor computeTdAdvantages(const Tensor& estimates, const Tensor& edges, double discount, double lambda);

}  // namespace tourlab::neural
