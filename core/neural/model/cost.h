#pragma once

#include "core/config/config.h"

namespace tourlab::neural {

/// The resources that a part of a network needs in training. Each part computes its own without allocating,
/// and a network's cost is their sum. A *query* is one step of one rollout.
struct NetworkCost {
  /// The exact number of values in its tensors, including running statistics.
  double weightCount = 0;

  // Upper estimates of the floats kept between the forward and the backward pass.
  double floatsPerBatchCity = 0;  ///< for each city of the whole batch
  double floatsPerShardCity = 0;  ///< for each city of the shard that a worker is processing
  double floatsPerQuery = 0;

  // Approximate multiply-adds of the forward pass. Matrix products and attention run at different rates.
  double matmulOpsPerCity = 0;
  double matmulOpsPerQuery = 0;
  double attentionOpsPerCity = 0;
  double attentionOpsPerQuery = 0;

  NetworkCost& operator+=(const NetworkCost& other) {
    weightCount += other.weightCount;
    floatsPerBatchCity += other.floatsPerBatchCity;
    floatsPerShardCity += other.floatsPerShardCity;
    floatsPerQuery += other.floatsPerQuery;
    matmulOpsPerCity += other.matmulOpsPerCity;
    matmulOpsPerQuery += other.matmulOpsPerQuery;
    attentionOpsPerCity += other.attentionOpsPerCity;
    attentionOpsPerQuery += other.attentionOpsPerQuery;
    return *this;
  }
  friend NetworkCost operator+(NetworkCost left, const NetworkCost& right) { return left += right; }
};

/// What a NetworkCost depends on.
struct CostContext {
  const ModelConfig& config;
  double cityCount = 0;
  /// Whether attention stores a value for every pair of cities, as the reference operations do.
  bool storesPairs = false;
  /// Whether the city vectors are Features with a basis, so that a linear layer over them is almost free.
  bool hasLowRankCities = false;

  double getWidth() const { return static_cast<double>(config.width); }
  double getHeadCount() const { return static_cast<double>(config.heads); }
};

}  // namespace tourlab::neural
