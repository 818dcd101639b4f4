#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/neural/model/step_tokens.h"

namespace tourlab {

/// One distribution over the cities.
struct AttentionView {
  /// `pointer` for the output probabilities, and otherwise `glimpse1`…, `decoder`, `encoder1`… or `layer1`….
  std::string name;
  int head = 1;  ///< from 1
  /// One weight for each city, and exactly 0 for a visited city. An encoder view has one such row for each
  /// city.
  std::vector<float> weights;
  /// Only for the step encoder: the current city's attention to each of the StepTokens, which sums to 1. In
  /// `weights`, a cell's weight is divided equally among its cities, and the result is normalised over the
  /// unvisited cities.
  std::vector<float> tokenWeights = {};
};

/// One step's attention, in the policy's own terms.
struct StepAttention {
  /// A step encoder's views have `tokenWeights` and no `weights`, so their size does not depend on the number
  /// of cities.
  std::vector<AttentionView> views = {};
  std::optional<StepTokens> tokens = {};  ///< only for the step encoder

  /// The unclipped scores behind the output probabilities, by city or by token.
  std::vector<float> scores = {};

  /// The score of an unvisited city; nullopt if a step encoder has no token for it.
  std::optional<float> findCityScore(int city) const;

  /// The weight of an unvisited city. For a step encoder it is that of the city's own token, or 0 if it has
  /// none.
  float getCityWeight(std::size_t viewIndex, int city) const;
};

namespace neural {

struct AttentionMap;
struct UnvisitedSet;

/// Returns one head of a map of packed weights [heads, 1, 1, steps, ·], by city index, for a range of its
/// steps.
AttentionView unpackHead(const AttentionMap& map, int head, const UnvisitedSet& unvisited,
                         std::int64_t firstStep, std::int64_t stepCount);

/// Returns every view at step `stepOffset` of `unvisited`.
StepAttention unpackStep(const std::vector<AttentionMap>& maps, const UnvisitedSet& unvisited,
                         std::int64_t stepOffset, std::optional<StepTokens> tokens);

/// Sets each view's `weights` from its `tokenWeights`, as AttentionView describes.
void distributeTokenWeights(std::span<AttentionView> views, const StepTokens& tokens,
                            std::span<const Vector2> positions, std::span<const int> unvisitedCities);

}  // namespace neural
}  // namespace tourlab
