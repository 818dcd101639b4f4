#pragma once

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "core/neural/model/cost.h"
#include "core/neural/model/weights.h"

namespace tourlab::neural {

/// The arguments of every layer's constructor.
struct LayerContext {
  const ModelConfig& config;
  const Operations& ops;
  Weights& weights;
};

/// Vectors [..., W], stored as `values` [..., K] × `basis` [K, W] while they are still an affine map of
/// a few coordinates. A linear layer folds its weights into the basis, so it costs K / W as much.
struct Features {
  Tensor values;
  Tensor basis = {};  ///< undefined if `values` are the vectors themselves

  /// Returns the vectors × `weight` + `bias`.
  Tensor multiply(const Operations& ops, const Tensor& weight, const Tensor& bias = {},
                  bool relu = false) const {
    return ops.applyLinear(values, basis.defined() ? ops.applyLinear(basis, weight, {}, false) : weight, bias,
                           relu);
  }
  Tensor computeVectors(const Operations& ops) const {
    return basis.defined() ? ops.applyLinear(values, basis, {}, false) : values;
  }
  Features detach() const { return {values.detach(), basis.defined() ? basis.detach() : Tensor()}; }
};

enum class Bias : std::uint8_t { None, Learned };

struct Linear {
  Linear(const LayerContext& context, const std::string& name, int64_t in, int64_t out,
         Bias kind = Bias::Learned)
      : ops(context.ops),
        weight(context.weights.addUniform(name + ".weight", {in, out}, 1 / std::sqrt(in))),
        bias(kind == Bias::Learned ? context.weights.addUniform(name + ".bias", {out}, 1 / std::sqrt(in))
                                   : Tensor()) {}

  static double countWeights(int64_t in, int64_t out, Bias kind = Bias::Learned) {
    return static_cast<double>(in * out + (kind == Bias::Learned ? out : 0));
  }

  Tensor operator()(const Features& x) const { return x.multiply(ops, weight, bias); }
  Tensor operator()(const Tensor& x) const { return ops.applyLinear(x, weight, bias, false); }
  Tensor applyWithRelu(const Tensor& x) const { return ops.applyLinear(x, weight, bias, true); }

  const Operations& ops;
  Tensor weight;  ///< [in, out]
  Tensor bias;
};

/// Two linear layers with a ReLU between them.
class FeedForward {
 public:
  FeedForward(const LayerContext& context, const std::string& name, int64_t in, int64_t hidden, int64_t out)
      : expand_(context, name + ".expand", in, hidden), reduce_(context, name + ".reduce", hidden, out) {}

  static double countWeights(int64_t in, int64_t hidden, int64_t out) {
    return Linear::countWeights(in, hidden) + Linear::countWeights(hidden, out);
  }

  Tensor operator()(const Tensor& x) const { return reduce_(expand_.applyWithRelu(x)); }
  std::array<Tensor, 4> listWeights() const {
    return {expand_.weight, expand_.bias, reduce_.weight, reduce_.bias};
  }

 private:
  Linear expand_;
  Linear reduce_;
};

/// The scale and shift that follow a normalisation.
struct Affine {
  /// The initial bias is uniform in ±`biasBound`.
  Affine(const LayerContext& context, const std::string& name, double initialGain = 1, double biasBound = 0)
      : gain(context.weights.addConstant(name + ".gain", {context.config.width}, initialGain)),
        bias(context.weights.addUniform(name + ".bias", {context.config.width}, biasBound)) {}

  static double countWeights(int64_t width) { return 2 * static_cast<double>(width); }

  Tensor gain;
  Tensor bias;
};

/// Creates each head's distance slope, initially log-spaced from 1/8 to 2; undefined without the distance
/// prior.
Tensor makeHeadSlopes(const LayerContext& context, const std::string& name);
inline double countHeadSlopes(const CostContext& context) {
  return context.config.distancePrior ? context.getHeadCount() : 0;
}

/// Returns the factor from layout coordinates to units of the mean spacing of uniform cities. That spacing is
/// 1/√N of the layout's longer side, which is 2.
inline double computeSpacingScale(int64_t cityCount) { return std::sqrt(cityCount) / 2; }

/// Returns packed distances in units of the mean spacing, for the distance prior.
Tensor computeScaledDistances(const Operations& ops, const Tensor& coordinates,
                              const UnvisitedSet& unvisited);

/// Attention weights that a forward pass reports on request.
struct AttentionMap {
  std::string name;
  Tensor weights;  ///< packed, [heads, B, R, T, ·]
  /// [steps, heads, tokens], padded with 0; the step encoder sets it instead of `weights`.
  Tensor tokenWeights = {};
  /// Only for `pointer`: the unclipped scores, shaped as whichever of the two is defined.
  Tensor scores = {};
};
using AttentionMaps = std::vector<AttentionMap>;

/// Appends a map called `name`, and returns the address for its weights; null if `attentionMaps` is null.
inline Tensor* addAttentionMap(AttentionMaps* attentionMaps, std::string name) {
  return attentionMaps == nullptr ? nullptr
                                  : &attentionMaps->emplace_back(AttentionMap{std::move(name), {}}).weights;
}

}  // namespace tourlab::neural
