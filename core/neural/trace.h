#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/neural/attention_view.h"
#include "core/neural/model.h"

namespace tourlab {

/// Returns the logit of a score: `clip` × tanh(score), or the score itself if `clip` is 0.
inline double clipScore(double score, double clip) { return clip > 0 ? clip * std::tanh(score) : score; }

/// A principal component of the city vectors.
struct PrincipalComponent {
  double varianceFraction = 0;  ///< of the vectors' variance
  std::vector<float> scores;    ///< one for each city, with mean 0
};

/// Returns `embedding` for layer 0, and otherwise the name of the layer's view.
std::string formatLayerName(const ModelConfig& config, std::int64_t layer);

/// One layer's output: [cities, width], or [steps, city tokens, width] for a step encoder.
struct LayerVectors {
  std::string name;  ///< from `formatLayerName`
  TensorFile::Array vectors;
};

/// A model's greedy tour of one instance, and its attention weights, computed by the same code that trains
/// and solves. Views are computed on demand, so memory is linear in the number of cities. It is cheap to copy
/// and thread-safe.
class Trace {
 public:
  /// The tour begins with the cities of `forcedPrefix`, which must be distinct, or with the policy's first
  /// city if that is empty. Throws as `Model::solve` does.
  Trace(const Model& model, const Instance& instance, const Tour& forcedPrefix = {},
        const ExecutionContext& context = {});

  /// Traces a complete tour without decoding it, which is much faster. `getEntropies` is then empty.
  /// If `visitEncoderView` is set, it is called as by `forEachEncoderAttention`, in the same pass of the
  /// encoder.
  static Trace fromTour(const Model& model, const Instance& instance, const Tour& tour,
                        const std::function<void(const AttentionView&)>& visitEncoderView = {});

  const Model& getModel() const;
  const Tour& getTour() const;
  /// The entropy of each step's output probabilities, in nats, from step 1.
  const std::vector<double>& getEntropies() const;

  /// Returns the attention of the action that selects `getTour()[step]`, for `step` from 1 to cities - 1;
  /// `pointer` is last.
  std::vector<AttentionView> computeStepAttention(int step) const;

  /// Calls `visit(step, views)` with the same views for every step, in order. Throws Cancelled if stopped.
  void forEachStepAttention(const std::function<void(int, const std::vector<AttentionView>&)>& visit,
                            const std::stop_token& stop = {}) const;

  /// Returns the same views without dividing the tokens' weights among the cities.
  StepAttention computeCompactAttention(int step) const;
  /// Returns the `weights` of the view at `viewIndex` of `computeStepAttention`, without those of the others.
  std::vector<float> computeViewWeights(int step, std::size_t viewIndex) const;

  /// Returns what a step encoder sees at `step`, in the coordinates of `computePlanarLayout`; nullopt for
  /// another architecture.
  std::optional<StepTokens> computeStepTokens(int step) const;

  /// Returns each head's cities × cities weights in encoder layer `layer`, counted from 1. Throws InputError
  /// if they would take more than 1 GiB.
  std::vector<AttentionView> computeEncoderAttention(int layer) const;

  /// Calls `visit` with each view of each encoder layer, in order. It throws likewise.
  void forEachEncoderAttention(const std::function<void(const AttentionView&)>& visit) const;

  /// Calls `visit(step, attention)` with `computeCompactAttention` of every step, in order. Throws Cancelled
  /// if stopped.
  void forEachCompactAttention(const std::function<void(int, StepAttention&&)>& visit,
                               const std::stop_token& stop = {}) const;

  /// Returns the output of the embedding and of each encoder layer. The tour must have at least two cities.
  std::vector<LayerVectors> computeLayerVectors() const;

  /// Returns the critic's estimates in the instance's units: the tour length from `critic`, or the remaining
  /// length before each step from `td-critic`. It is empty if the model has no critic.
  std::vector<double> computeCriticEstimates() const;

  /// Samples `count` tours from the policy, each beginning with the first `prefixLength` cities of this tour.
  std::vector<Tour> sampleTours(int prefixLength, int count, const std::stop_token& stop = {}) const;

  /// Returns the first `count` principal components of the city vectors, after the encoder if `afterEncoder`,
  /// and otherwise after the embedding.
  std::vector<PrincipalComponent> computeComponents(bool afterEncoder, int count) const;

 private:
  struct Impl;

  explicit Trace(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const Impl> impl_;
};

}  // namespace tourlab
