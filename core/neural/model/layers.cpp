#include "core/neural/model/layers.h"

#include <ATen/ops/logspace.h>

namespace tourlab::neural {

Tensor makeHeadSlopes(const LayerContext& context, const std::string& name) {
  if (!context.config.distancePrior) return {};
  return context.weights.addTensor(name + ".slopes",
                                   at::logspace(-3, 1, context.config.heads, 2).requires_grad_());
}

Tensor computeScaledDistances(const Operations& ops, const Tensor& coordinates,
                              const UnvisitedSet& unvisited) {
  return ops.computeDistances(coordinates, unvisited).mul_(computeSpacingScale(unvisited.getCityCount()));
}

}  // namespace tourlab::neural
