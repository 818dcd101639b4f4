#include "core/neural/model/decoders.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/constant_pad_nd.h>

#include <optional>

#include "core/neural/model/local_view.h"

namespace tourlab::neural {
namespace {

// With the distance prior, subtracts a learned multiple of the log distance from the scores.
class ScorePrior {
 public:
  static constexpr double kDistanceOffset = 0.01;  // keeps the log of a duplicate city's distance finite

  explicit ScorePrior(const LayerContext& context) : ops_(context.ops) {
    // This initial slope makes probabilities proportional to 1 / distance, for any `score-clip`.
    const double slope = 1 / std::max(1.0, context.config.scoreClip);
    if (context.config.distancePrior) slope_ = context.weights.addConstant("decoder.score_slope", {1}, slope);
  }

  static NetworkCost estimateCost(const CostContext& context) {
    if (!context.config.distancePrior) return {};
    return {.weightCount = 1, .floatsPerQuery = 2 * context.cityCount};
  }

  const Tensor& getSlope() const { return slope_; }

  Tensor computeDistances(const Tensor& coordinates, const UnvisitedSet& unvisited) const {
    return slope_.defined() ? computeScaledDistances(ops_, coordinates, unvisited) : Tensor();
  }

  DistanceBias makeBias(const Tensor& distances) const {
    return slope_.defined() ? DistanceBias{(distances + kDistanceOffset).log_(), slope_} : DistanceBias{};
  }

 private:
  const Operations& ops_;
  Tensor slope_;
};

// Copies one step's `rows` [B, R, 1, W] to that step's index in `tape` [B, R, N - 1, W].
void recordStep(const Tensor& rows, const UnvisitedSet& unvisited, Tensor& tape) {
  const int64_t steps = unvisited.getCityCount() - 1;
  if (!tape.defined()) tape = rows.new_empty({rows.size(0), rows.size(1), steps, rows.size(3)});
  tape.narrow(2, steps - unvisited.unvisitedCount, 1).copy_(rows);
}

class PointerDecoder final : public Decoder {
 public:
  explicit PointerDecoder(const LayerContext& context)
      : ops_(context.ops),
        glimpses_(context.config.glimpses),
        isResidual_(context.config.residualGlimpse),
        clip_(context.config.scoreClip),
        key_(context, "decoder.key", context.config.width, context.config.width),
        query_(context, "decoder.query", context.config.width, context.config.width, Bias::None),
        v_(context.weights.addUniform("decoder.v", {context.config.width},
                                      1 / std::sqrt(context.config.width))),
        prior_(context),
        directionalBias_(context) {}

  static NetworkCost estimateCost(const CostContext& context) {
    const ModelConfig& config = context.config;
    const double width = context.getWidth();
    const auto attentionPassCount = static_cast<double>(config.glimpses + 1);
    return ScorePrior::estimateCost(context) + DirectionalBias::estimateCost(context) +
           NetworkCost{.weightCount = Linear::countWeights(config.width, config.width) +
                                      Linear::countWeights(config.width, config.width, Bias::None) + width,
                       .floatsPerShardCity = 8 * width,
                       .floatsPerQuery =
                           8 * width + attentionPassCount * (2 * width + 2 * context.cityCount) +
                           (context.storesPairs ? (attentionPassCount + 2) * width * context.cityCount : 0),
                       .matmulOpsPerCity = context.hasLowRankCities ? 0 : 3 * width * width,
                       .matmulOpsPerQuery = width * width,
                       // On average, half of the cities are unvisited.
                       .attentionOpsPerQuery = attentionPassCount * width * context.cityCount / 2};
  }

  PreparedDecoder prepare(const Features& cities, const Tensor& coordinates,
                          const PreparedContexts& contexts) const override {
    // The query of a weighted sum of cities is the weighted sum of their queries.
    const Tensor cityQueries = glimpses_ > 0 ? query_(cities) : Tensor();
    const AdditiveKeys keys = ops_.prepareAdditiveKeys(key_(cities));
    const Scorer score = [=, this](const LazyContexts& getContexts, const UnvisitedSet& unvisited,
                                   const DecoderOutputs& outputs) {
      const Tensor distances = prior_.computeDistances(coordinates, unvisited);
      const DistanceBias bias = prior_.makeBias(distances);
      const Tensor query = query_(getContexts());
      Tensor scores = ops_.computeAdditiveScores(query, keys, v_, unvisited, bias, outputs.getTape(0));
      for (int64_t glimpse = 1; glimpse <= glimpses_; ++glimpse) {
        if (outputs.attentionMaps != nullptr) {
          outputs.attentionMaps->push_back(
              {"glimpse" + std::to_string(glimpse),
               ops_.computeProbabilities(scores, unvisited, clip_, 1).unsqueeze(0)});
        }
        const Tensor glimpseOutput = ops_.computeGlimpse(scores, cityQueries, unvisited, clip_);
        scores = ops_.computeAdditiveScores(isResidual_ ? query + glimpseOutput : glimpseOutput, keys, v_,
                                            unvisited, bias, outputs.getTape(glimpse));
      }
      return directionalBias_.addTo(scores, query, coordinates, distances, unvisited);
    };
    if (!contexts.lstm || prior_.getSlope().defined()) return {score, {}};
    return {score, PointerTables{.cityGates = contexts.lstm->cityGates,
                                 .recurrent = contexts.lstm->recurrent,
                                 .queryWeight = query_.weight,
                                 .keys = keys.keys,
                                 .v = v_,
                                 .glimpseCount = glimpses_,
                                 .cityQueries = cityQueries,
                                 .isResidual = isResidual_}};
  }

 private:
  const Operations& ops_;
  int64_t glimpses_;
  bool isResidual_;
  // Glimpses are clipped like the output logits. They share weights with the output scores, which stay near
  // ±1, so without the factor `score-clip` a glimpse would be almost uniform. It is a reference because the
  // parameter is live.
  const double& clip_;
  Linear key_;
  Linear query_;
  Tensor v_;
  ScorePrior prior_;
  DirectionalBias directionalBias_;
};

class AttentionDecoder final : public Decoder {
 public:
  explicit AttentionDecoder(const LayerContext& context)
      : ops_(context.ops),
        heads_(context.config.heads),
        isResidual_(context.config.residualGlimpse),
        keysAndValues_(context, "decoder.keys_and_values", context.config.width, 2 * context.config.width),
        slopes_(makeHeadSlopes(context, "decoder")),
        outputProjection_(context, "decoder.join", context.config.width, context.config.width,
                          context.config.decoderBias ? Bias::Learned : Bias::None),
        target_(context, "decoder.target", context.config.width, context.config.width, Bias::None),
        prior_(context),
        offsets_(context, "decoder"),
        directionalBias_(context) {
    // Without an LSTM the context is already a linear map, so a query projection would be redundant.
    if (context.config.rnnLayers > 0) {
      query_.emplace(context, "decoder.query", context.config.width, context.config.width, Bias::None);
      // An untrained LSTM's output is small, so the initial scores would barely depend on it.
      constexpr double kInitialGain = 8;
      query_->weight.detach().mul_(kInitialGain);
    }
    if (const int64_t hidden = context.config.decoderFeedForward; hidden > 0) {
      feedForward_.emplace(context, "decoder.feed_forward", context.config.width, hidden,
                           context.config.width);
    }
  }

  static NetworkCost estimateCost(const CostContext& context) {
    const ModelConfig& config = context.config;
    const double width = context.getWidth();
    const double projectionWeights = Linear::countWeights(config.width, config.width, Bias::None);
    NetworkCost cost{
        .weightCount = Linear::countWeights(config.width, 2 * config.width) + countHeadSlopes(context) +
                       2 * projectionWeights,
        .floatsPerShardCity = 8 * width,
        .floatsPerQuery = 10 * width + context.cityCount +
                          (context.storesPairs ? 6 * context.getHeadCount() * context.cityCount : 0),
        .matmulOpsPerCity = context.hasLowRankCities ? 0 : 3 * width * width,
        // The heads and the scores each cover the unvisited cities, on average half of all.
        .attentionOpsPerQuery = width * context.cityCount};
    if (config.decoderBias)
      cost += {.weightCount = width, .floatsPerQuery = 2 * width, .matmulOpsPerQuery = width * width};
    if (config.rnnLayers > 0) cost += {.weightCount = projectionWeights, .matmulOpsPerQuery = width * width};
    if (const int64_t hidden = config.decoderFeedForward; hidden > 0) {
      cost += {.weightCount = FeedForward::countWeights(config.width, hidden, config.width),
               .floatsPerQuery = 2 * static_cast<double>(hidden),
               .matmulOpsPerQuery = 2 * static_cast<double>(hidden) * width};
    }
    return cost + ScorePrior::estimateCost(context) + OffsetValues::estimateCost(context) +
           DirectionalBias::estimateCost(context);
  }

  PreparedDecoder prepare(const Features& cities, const Tensor& coordinates,
                          const PreparedContexts& contexts) const override {
    // (heads × join) · (city × target) = heads · (city × target × joinᵀ), so no step needs a projection.
    // `outputProjection_` needs no bias, since the values have one. With `decoder-bias` it has one, and is
    // not folded.
    const bool isFolded = !outputProjection_.bias.defined();
    const Tensor folded =
        (isFolded ? ops_.applyLinear(target_.weight, outputProjection_.weight.t(), {}, false)
                  : target_.weight) /
        std::sqrt(outputProjection_.weight.size(0));
    const Tensor targets = cities.multiply(ops_, folded);
    Tensor keysAndValues = keysAndValues_(cities);
    const Tensor ownOffsets = offsets_.addTo(keysAndValues, coordinates);
    const std::optional<EndpointContext>& endpoints = contexts.endpoints;
    const auto logits = endpoints ? makeLogitTables(*endpoints, keysAndValues, coordinates) : std::nullopt;
    const Tensor values = logits ? keysAndValues.chunk(2, -1)[1].contiguous() : Tensor();
    const Scorer score = [=, this](const LazyContexts& getContexts, const UnvisitedSet& unvisited,
                                   const DecoderOutputs& outputs) {
      Tensor* tape = outputs.getTape(0);
      const bool isReplay = tape != nullptr && unvisited.steps > 1;
      const Tensor cachedOutput = isReplay ? *tape : Tensor();
      const Tensor distances = prior_.computeDistances(coordinates, unvisited);
      const bool usesTables = logits && outputs.attentionMaps == nullptr;
      Tensor query;
      if (isResidual_ || !usesTables) query = query_ ? (*query_)(getContexts()) : getContexts();
      const Tensor attended =
          usesTables
              ? ops_.computeTableAttention(*logits, values, unvisited, cachedOutput)
              : ops_.computeAttention(query, keysAndValues, heads_, unvisited, {distances, slopes_},
                                      {addAttentionMap(outputs.attentionMaps, "decoder"), cachedOutput});
      if (tape != nullptr && !isReplay) recordStep(attended, unvisited, *tape);
      Tensor refined = isResidual_ ? attended + query : attended;
      if (ownOffsets.defined()) refined = refined - ops_.gatherCurrentRows(ownOffsets, {}, unvisited);
      if (feedForward_) refined = refined + (*feedForward_)(refined);
      const Tensor scores = ops_.computeDotScores(isFolded ? refined : outputProjection_(refined), targets,
                                                  unvisited, prior_.makeBias(distances));
      return directionalBias_.addTo(scores, refined, coordinates, distances, unvisited);
    };
    if (!endpoints || !isFolded) return {score, {}};
    return {score, AttentionTables{
                       .firstRows = endpoints->first,
                       .currentRows = endpoints->current,
                       .keysAndValues = keysAndValues,
                       .targets = targets,
                       .headCount = heads_,
                       .isResidual = isResidual_,
                       .coordinates = coordinates,
                       .distanceScale = computeSpacingScale(coordinates.size(1)),
                       .headSlopes = slopes_,
                       .ownOffsets = ownOffsets,
                       .feedForward = feedForward_ ? feedForward_->listWeights() : std::array<Tensor, 4>(),
                       .scoreSlope = prior_.getSlope(),
                       .distanceOffset = ScorePrior::kDistanceOffset,
                       .directionWeight = directionalBias_.getWeight(),
                       .directionSoftening = kDirectionSoftening}};
  }

 private:
  // With an EndpointContext, each logit is the sum of a per-rollout term and a per-city term, and with many
  // rollouts it is faster to precompute both. Returns nullopt if there are too few rollouts or too many
  // cities, if a logit is too large to exponentiate, or if the backend does not support tables.
  std::optional<LogitTables> makeLogitTables(const EndpointContext& endpoints, const Tensor& keysAndValues,
                                             const Tensor& coordinates) const {
    constexpr int64_t kMinRollouts = 8;
    constexpr int64_t kMaxCities = 1000;
    const int64_t cityCount = coordinates.size(1);
    if (!ops_.getCapabilities().supportsLogitTables || endpoints.first.size(1) < kMinRollouts ||
        cityCount > kMaxCities)
      return std::nullopt;
    const int64_t padding = ops_.getPaddedRowLength(cityCount) - cityCount;
    const auto splitHeads = [&](const Tensor& rows) {
      return rows.unflatten(2, {heads_, -1}).transpose(1, 2);
    };
    const Tensor keys = splitHeads(keysAndValues.chunk(2, -1)[0]);
    const Tensor columns =
        at::constant_pad_nd(keys.mT() / std::sqrt(keys.size(3)), {0, padding}).contiguous();
    const Tensor byRollout = splitHeads(endpoints.first.squeeze(2)).matmul(columns);
    Tensor byCity = splitHeads(endpoints.current).matmul(columns);
    if (slopes_.defined()) {
      const Tensor distances =
          computeScaledDistances(ops_, coordinates, UnvisitedSet::makeForAllCities(coordinates, cityCount));
      byCity = byCity - slopes_.view({-1, 1, 1}) *
                            at::constant_pad_nd(distances.narrow(3, 0, cityCount), {0, padding});
    }
    const auto isInRange = [](const Tensor& table) {
      return table.detach().abs().max().item<double>() <= LogitTables::kMaxLogit;
    };
    if (!isInRange(byRollout) || !isInRange(byCity)) return std::nullopt;
    return LogitTables{byRollout, byCity, byRollout.detach().exp(), byCity.detach().exp()};
  }

  const Operations& ops_;
  int64_t heads_;
  bool isResidual_;
  Linear keysAndValues_;
  Tensor slopes_;
  Linear outputProjection_;
  Linear target_;
  ScorePrior prior_;
  OffsetValues offsets_;
  DirectionalBias directionalBias_;
  std::optional<Linear> query_;
  std::optional<FeedForward> feedForward_;
};

}  // namespace

std::unique_ptr<Decoder> makeDecoder(const LayerContext& context) {
  if (context.config.decoder == DecoderKind::Pointer) return std::make_unique<PointerDecoder>(context);
  return std::make_unique<AttentionDecoder>(context);
}

NetworkCost estimateDecoderCost(const CostContext& context) {
  if (context.config.decoder == DecoderKind::Pointer) return PointerDecoder::estimateCost(context);
  return AttentionDecoder::estimateCost(context);
}

}  // namespace tourlab::neural
