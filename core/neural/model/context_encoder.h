#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/neural/model/layers.h"

namespace tourlab::neural {

/// The state of each LSTM layer between calls; empty at the start of a tour.
using RecurrentState = std::vector<LstmState>;

/// Returns the contexts [B, R, T, W] at the steps of the UnvisitedSet, which must directly follow those of
/// the previous call with the same RecurrentState.
using ContextReader = std::function<Tensor(const UnvisitedSet&, RecurrentState&)>;

/// A context that is the sum of a row for the rollout's first city and a row for the current city.
struct EndpointContext {
  Tensor first;    ///< [B, R, 1, W]
  Tensor current;  ///< [B, N, W]
};

/// A context that is the hidden state of a single LSTM layer.
struct LstmContext {
  Tensor cityGates;  ///< [B, N, 4W]: the input terms of the gates
  Tensor recurrent;
};

struct PreparedContexts {
  ContextReader read;
  std::optional<EndpointContext> endpoints = {};  ///< set if the contexts have that form
  std::optional<LstmContext> lstm = {};           ///< likewise
};

/// Encodes the partial tour as the decoder's context, with LSTM layers or from its two endpoints.
class ContextEncoder {
 public:
  virtual ~ContextEncoder() = default;

  /// Precomputes the per-city projections. `order` gives each rollout's first city.
  virtual PreparedContexts prepare(const Features& cities, const Tensor& order) const = 0;

  /// Returns the context [B, 1, 1, W] that selects the first city; undefined without `learned-start`.
  virtual Tensor computeStartContext(const Features& /*cities*/) const { return {}; }
};

std::unique_ptr<ContextEncoder> makeContextEncoder(const LayerContext& context);
NetworkCost estimateContextEncoderCost(const CostContext& context);

}  // namespace tourlab::neural
