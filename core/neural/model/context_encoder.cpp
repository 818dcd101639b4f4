#include "core/neural/model/context_encoder.h"
#include <ATen/TensorOperators.h>
#include <ATen/ops/zeros.h>

namespace tourlab::neural {
namespace {

class LstmContextEncoder final : public ContextEncoder {
 public:
  explicit LstmContextEncoder(const LayerContext& context) : ops_(context.ops) {
    const int64_t width = context.config.width;
    for (int64_t layer = 1; layer <= context.config.rnnLayers; ++layer) {
      const std::string name = "lstm" + std::to_string(layer);
      layers_.push_back(
          {Linear(context, name + ".input", width, 4 * width),
           context.weights.addUniform(name + ".recurrent", {width, 4 * width}, 1 / std::sqrt(width))});
    }
  }

  static NetworkCost estimateCost(const CostContext& context) {
    const double width = context.getWidth();
    const auto layerCount = static_cast<double>(context.config.rnnLayers);
    return {.weightCount =
                layerCount *
                (Linear::countWeights(context.config.width, 4 * context.config.width) + 4 * width * width),
            .floatsPerShardCity = 4 * width,
            .floatsPerQuery = (4 + 16 * layerCount) * width,
            // The first layer's input projection is computed once for each city.
            .matmulOpsPerCity = context.hasLowRankCities ? 0 : 4 * width * width,
            .matmulOpsPerQuery = (9 * layerCount - 4) * width * width};
  }

  PreparedContexts prepare(const Features& cities, const Tensor& /*order*/) const override {
    const Linear& input = layers_.front().input;
    // Projecting a low-rank city at each step is cheaper than reading a table of projections, and much
    // cheaper than accumulating that table's gradient. A rollout kernel needs the table.
    const bool projectsEachStep = cities.basis.defined() && ops_.getLoopKernels() == nullptr;
    const Tensor table = projectsEachStep ? cities.values.contiguous() : input(cities);
    const Tensor foldedWeight =
        projectsEachStep ? ops_.applyLinear(cities.basis, input.weight, {}, false) : Tensor();
    PreparedContexts contexts{[=, this](const UnvisitedSet& unvisited, RecurrentState& recurrentState) {
      recurrentState.resize(layers_.size());
      Tensor gates = ops_.gatherCurrentRows(table, {}, unvisited);
      if (projectsEachStep) gates = ops_.applyLinear(gates, foldedWeight, layers_.front().input.bias, false);
      Tensor hidden = ops_.applyLstm(gates, layers_.front().recurrent, recurrentState.front());
      for (std::size_t i = 1; i < layers_.size(); ++i) {
        hidden = ops_.applyLstm(layers_[i].input(hidden), layers_[i].recurrent, recurrentState[i]);
      }
      return hidden;
    }};
    if (layers_.size() == 1 && !projectsEachStep) contexts.lstm = {table, layers_.front().recurrent};
    return contexts;
  }

 private:
  struct Layer {
    Linear input;
    Tensor recurrent;
  };

  const Operations& ops_;
  std::vector<Layer> layers_;
};

class EndpointContextEncoder final : public ContextEncoder {
 public:
  explicit EndpointContextEncoder(const LayerContext& context)
      : ops_(context.ops),
        first_(context, "state.first", context.config.width, context.config.width, Bias::None),
        current_(context, "state.current", context.config.width, context.config.width, Bias::None) {
    const int64_t width = context.config.width;
    if (context.config.graphContext) graph_.emplace(context, "state.graph", width, width, Bias::None);
    if (context.config.learnedStart)
      placeholder_ = context.weights.addTensor("state.placeholder", at::zeros({width}));
  }

  static NetworkCost estimateCost(const CostContext& context) {
    const ModelConfig& config = context.config;
    return {.weightCount =
                (config.graphContext ? 3 : 2) * Linear::countWeights(config.width, config.width, Bias::None) +
                (config.learnedStart ? context.getWidth() : 0),
            .floatsPerShardCity = 4 * context.getWidth(),
            .floatsPerQuery = 4 * context.getWidth()};
  }

  PreparedContexts prepare(const Features& cities, const Tensor& order) const override {
    const Features starts{ops_.gatherCurrentRows(cities.values, {}, UnvisitedSet::makeForStep(order, 0)),
                          cities.basis};
    const EndpointContext endpoints{addGraphContext(first_(starts), cities), current_(cities)};
    return {[this, endpoints](const UnvisitedSet& unvisited, RecurrentState&) {
              return ops_.gatherCurrentRows(endpoints.current, endpoints.first, unvisited);
            },
            endpoints};
  }

  Tensor computeStartContext(const Features& cities) const override {
    if (!placeholder_.defined()) return {};
    return addGraphContext(placeholder_.expand({cities.values.size(0), 1, 1, -1}), cities).contiguous();
  }

 private:
  // `rows` is [B, R, 1, W].
  Tensor addGraphContext(const Tensor& rows, const Features& cities) const {
    if (!graph_) return rows;
    return rows + (*graph_)(Features{cities.values.mean(1, /*keepdim=*/true), cities.basis}).unsqueeze(1);
  }

  const Operations& ops_;
  Linear first_;
  Linear current_;
  std::optional<Linear> graph_;
  Tensor placeholder_;
};

}  // namespace

std::unique_ptr<ContextEncoder> makeContextEncoder(const LayerContext& context) {
  if (context.config.rnnLayers > 0) return std::make_unique<LstmContextEncoder>(context);
  return std::make_unique<EndpointContextEncoder>(context);
}

NetworkCost estimateContextEncoderCost(const CostContext& context) {
  return context.config.rnnLayers > 0 ? LstmContextEncoder::estimateCost(context)
                                      : EndpointContextEncoder::estimateCost(context);
}

}  // namespace tourlab::neural
