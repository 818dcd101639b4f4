#include "core/neural/model/encoder_decoder_policy.h"

#include <ATen/core/grad_mode.h>
#include <optional>
#include <string>
#include <utility>

namespace tourlab::neural {
namespace {

// The activations of a rollout's single steps. The replay of the same tours reuses them, and so skips most of
// its forward pass.
struct Tape {
  std::vector<LstmTape> lstmLayers;
  std::vector<Tensor> decoderPasses = {};
};

class EncoderDecoderSession final : public PolicySession {
 public:
  EncoderDecoderSession(const Policy& policy, ContextReader readContexts, PreparedDecoder decoder,
                        std::optional<Tape> tape)
      : policy_(policy),
        readContexts_(std::move(readContexts)),
        scorer_(std::move(decoder.score)),
        tables_(std::move(decoder.tables)),
        tape_(std::move(tape)),
        recurrentState_(makeInitialState()) {}

  Tensor scoreActions(const DecodingState& state) override {
    const UnvisitedSet unvisited = state.getFeasibleActions();
    return scorer_([&] { return readContexts_(unvisited, recurrentState_); }, unvisited, getDecoderOutputs());
  }

  DecoderTables getDecoderTables() const override { return tables_; }

  void selectRollouts(const Tensor& parents) override {
    TORCH_CHECK(!tape_, "selectRollouts requires StepReuse::Off");
    for (LstmState& layer : recurrentState_)
      layer = {gatherRollouts(layer.hidden, parents), gatherRollouts(layer.cell, parents)};
  }

  ActionEvaluation evaluateActions(const DecodingState& terminalState, double epsilon) override {
    const UnvisitedSet trajectory = terminalState.getTrajectory();
    const Tensor scores =
        scorer_([&] { return getContexts(terminalState); }, trajectory, getDecoderOutputs());
    return policy_.getOperations().evaluateActions(scores, trajectory, policy_.getConfig().scoreClip,
                                                   epsilon);
  }

  Tensor getContexts(const DecodingState& terminalState) override {
    if (!contexts_.defined()) {
      RecurrentState initialState = makeInitialState();
      contexts_ = readContexts_(terminalState.getTrajectory(), initialState);
    }
    return contexts_;
  }

  AttentionMaps computeAttentionMaps(const UnvisitedSet& feasibleActions,
                                     const Tensor& context) const override {
    AttentionMaps attentionMaps;
    const Tensor scores = scorer_([&] { return context; }, feasibleActions, {&attentionMaps});
    const Tensor probabilities = policy_.getOperations().computeProbabilities(
        scores, feasibleActions, policy_.getConfig().scoreClip, 1);
    attentionMaps.push_back({"pointer", probabilities.unsqueeze(0), {}, scores.unsqueeze(0)});
    return attentionMaps;
  }

 private:
  RecurrentState makeInitialState() {
    RecurrentState layers;
    if (!tape_) return layers;
    for (LstmTape& layerTape : tape_->lstmLayers) layers.push_back({.tape = &layerTape});
    return layers;
  }

  DecoderOutputs getDecoderOutputs() { return {.tapes = tape_ ? &tape_->decoderPasses : nullptr}; }

  const Policy& policy_;
  ContextReader readContexts_;
  Scorer scorer_;
  DecoderTables tables_;
  std::optional<Tape> tape_;
  RecurrentState recurrentState_;
  Tensor contexts_;
};

std::vector<EncoderLayer> makeEncoderLayers(const LayerContext& context) {
  std::vector<EncoderLayer> layers;
  for (int64_t layer = 1; layer <= context.config.encoderLayers; ++layer)
    layers.emplace_back(context, "encoder" + std::to_string(layer));
  return layers;
}

}  // namespace

EncoderDecoderPolicy::EncoderDecoderPolicy(const ModelConfig& model, const Operations& operations,
                                           std::uint64_t seed)
    : Policy(model, operations, seed),
      embedding_(getEmbeddingType(model.embedding).make(getLayerContext())),
      neighbourhood_(getLayerContext()),
      encoderLayers_(makeEncoderLayers(getLayerContext())),
      contextEncoder_(makeContextEncoder(getLayerContext())),
      decoder_(makeDecoder(getLayerContext())) {}

NetworkCost EncoderDecoderPolicy::estimateCost(CostContext context) {
  const EmbeddingType& embedding = getEmbeddingType(context.config.embedding);
  // The batch's instances and inputs, the copies where the autograd graph is split, the encoder's distances,
  // and the output distribution.
  NetworkCost cost{
      .floatsPerBatchCity = 16,
      .floatsPerShardCity = 4 * context.getWidth() + (context.config.distancePrior ? context.cityCount : 0),
      .floatsPerQuery = 2 * context.cityCount};
  cost += embedding.estimateCost(context) + NeighbourEmbedding::estimateCost(context);
  for (int64_t layer = 0; layer < context.config.encoderLayers; ++layer)
    cost += EncoderLayer::estimateCost(context);
  context.hasLowRankCities = embedding.isLowRank && context.config.encoderLayers == 0;
  return cost + estimateContextEncoderCost(context) + estimateDecoderCost(context);
}

int EncoderDecoderPolicy::getMaxCities(const ModelConfig& model) {
  // The distance prior in the encoder, and the local view, store the distance of every pair of cities.
  if (model.distancePrior && (model.encoderLayers > 0 || model.localView)) return 20'000;
  // The time is quadratic in the number of cities, and is about a minute at this limit.
  return 50'000;
}

Features EncoderDecoderPolicy::embed(const Tensor& coordinates, const Dropout* training) const {
  return neighbourhood_.addTo(embedding_->embed(coordinates, training), coordinates);
}

Features EncoderDecoderPolicy::encode(Features cities, const Tensor& coordinates) const {
  return runEncoder(std::move(cities), coordinates, getConfig().encoderLayers);
}

std::unique_ptr<PolicySession> EncoderDecoderPolicy::startSession(const Features& cities,
                                                                  const Tensor& coordinates,
                                                                  const DecodingState& state,
                                                                  StepReuse reuse) const {
  const PreparedContexts contexts = contextEncoder_->prepare(cities, state.getFeasibleActions().order);
  std::optional<Tape> tape;
  if (reuse == StepReuse::On)
    tape = Tape{std::vector(getConfig().rnnLayers, LstmTape{.steps = coordinates.size(1) - 1})};
  return std::make_unique<EncoderDecoderSession>(
      *this, contexts.read, decoder_->prepare(cities, coordinates, contexts), std::move(tape));
}

Tensor EncoderDecoderPolicy::selectStartCities(const Features& cities, const Tensor& coordinates) const {
  const at::NoGradGuard noGradient;
  const Tensor context = contextEncoder_->computeStartContext(cities);
  if (!context.defined()) return {};
  const Tensor scores =
      decoder_->prepare(cities, coordinates, {})
          .score([&] { return Tensor(context); }, UnvisitedSet::makeForAllCities(coordinates, 1), {});
  return scores.narrow(3, 0, coordinates.size(1)).argmax(3).flatten().to(at::kInt);
}

Features EncoderDecoderPolicy::encodeWithAttention(
    const Tensor& coordinates, int64_t firstLayer, int64_t lastLayer,
    const std::function<void(const AttentionMap&)>& visit) const {
  return runEncoder(embed(coordinates, nullptr), coordinates, lastLayer, firstLayer,
                    [&](const Features&, const AttentionMaps& maps) { std::ranges::for_each(maps, visit); });
}

Tensors EncoderDecoderPolicy::computeLayerVectors(const Tensor& coordinates,
                                                  const UnvisitedSet& /*trajectory*/) const {
  const Features embedded = embed(coordinates, nullptr);
  Tensors vectors{embedded.computeVectors(getOperations())[0]};
  runEncoder(embedded, coordinates, getConfig().encoderLayers, getConfig().encoderLayers + 1,
             [&](const Features& cities, const AttentionMaps&) { vectors.push_back(cities.values[0]); });
  return vectors;
}

Features EncoderDecoderPolicy::runEncoder(Features cities, const Tensor& coordinates, int64_t layerCount,
                                          int64_t firstMappedLayer, const LayerVisitor& visit) const {
  if (layerCount == 0) return cities;
  const UnvisitedSet pairs = UnvisitedSet::makeForAllCities(coordinates, coordinates.size(1));
  const Tensor distances =
      getConfig().distancePrior ? computeScaledDistances(getOperations(), coordinates, pairs) : Tensor();
  for (int64_t i = 0; i < layerCount; ++i) {
    AttentionMaps maps;
    cities =
        encoderLayers_[i](cities, coordinates, pairs, distances, i + 1 >= firstMappedLayer ? &maps : nullptr);
    if (visit) visit(cities, maps);
  }
  return cities;
}

}  // namespace tourlab::neural
