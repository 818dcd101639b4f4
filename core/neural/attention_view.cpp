#include "core/neural/attention_view.h"

#include <algorithm>
#include <numeric>

#include "core/neural/model/layers.h"

namespace tourlab {

std::optional<float> StepAttention::findCityScore(int city) const {
  if (!tokens) return scores[city];
  const auto near = std::ranges::find(tokens->nearCities, city);
  if (near == tokens->nearCities.end()) return std::nullopt;
  return scores[StepTokens::kFirstNearToken + (near - tokens->nearCities.begin())];
}

float StepAttention::getCityWeight(std::size_t viewIndex, int city) const {
  const AttentionView& view = views.at(viewIndex);
  if (!tokens) return view.weights[city];
  const auto near = std::ranges::find(tokens->nearCities, city);
  return near == tokens->nearCities.end()
             ? 0
             : view.tokenWeights[StepTokens::kFirstNearToken + (near - tokens->nearCities.begin())];
}

namespace neural {

AttentionView unpackHead(const AttentionMap& map, int head, const UnvisitedSet& unvisited, int64_t firstStep,
                         int64_t stepCount) {
  const auto* order = unvisited.order.const_data_ptr<std::int32_t>();
  const int64_t cityCount = unvisited.getCityCount();
  const auto weights = map.weights.accessor<float, 5>();
  AttentionView view{map.name, head + 1, std::vector<float>(stepCount * cityCount)};
  for (int64_t i = 0; i < stepCount; ++i) {
    const auto row = weights[head][0][0][firstStep + i];
    const int64_t columnCount = unvisited.unvisitedCount - (unvisited.shrinks ? firstStep + i : 0);
    for (int64_t j = 0; j < columnCount; ++j) view.weights[i * cityCount + order[j]] = row[j];
  }
  return view;
}

StepAttention unpackStep(const AttentionMaps& maps, const UnvisitedSet& unvisited, int64_t stepOffset,
                         std::optional<StepTokens> tokens) {
  StepAttention attention{{}, std::move(tokens)};
  const int64_t tokenCount =
      !attention.tokens ? 0
                        : StepTokens::kFirstNearToken + std::ssize(attention.tokens->nearCities) +
                              std::ranges::count_if(attention.tokens->cells,
                                                    [](const CitySum& cell) { return cell.count > 0; });
  for (const AttentionMap& map : maps) {
    for (int head = 0; head < (attention.tokens ? map.tokenWeights.size(1) : map.weights.size(0)); ++head) {
      if (!attention.tokens) {
        attention.views.push_back(unpackHead(map, head, unvisited, stepOffset, 1));
        continue;
      }
      const float* row = &map.tokenWeights.accessor<float, 3>()[stepOffset][head][0];
      attention.views.push_back({map.name, head + 1, {}, {row, row + tokenCount}});
    }
  }
  const Tensor& scores = maps.back().scores;
  if (attention.tokens) {
    const float* row = &scores.accessor<float, 3>()[stepOffset][0][0];
    attention.scores.assign(row, row + tokenCount);
  } else {
    attention.scores = unpackHead({{}, scores}, 0, unvisited, stepOffset, 1).weights;
  }
  return attention;
}

void distributeTokenWeights(std::span<AttentionView> views, const StepTokens& tokens,
                            std::span<const Vector2> positions, std::span<const int> unvisitedCities) {
  constexpr float kMinWeightSum = 1e-30F;
  const auto cellTokens = tokens.listCellTokens();
  std::vector<int> cityCounts(views.front().tokenWeights.size());
  std::vector<int> cityTokens;
  for (const int city : unvisitedCities) {
    cityTokens.push_back(
        tokens.isNear(city, positions[city])
            ? StepTokens::kFirstNearToken +
                  static_cast<int>(std::ranges::find(tokens.nearCities, city) - tokens.nearCities.begin())
            : cellTokens[tokens.findCell(positions[city])]);
    ++cityCounts[cityTokens.back()];
  }
  for (AttentionView& view : views) {
    const float weightSum = std::max(
        kMinWeightSum,
        std::reduce(view.tokenWeights.begin() + StepTokens::kFirstNearToken, view.tokenWeights.end()));
    view.weights.resize(positions.size());
    for (std::size_t i = 0; i < cityTokens.size(); ++i) {
      view.weights[unvisitedCities[i]] =
          view.tokenWeights[cityTokens[i]] / weightSum / static_cast<float>(cityCounts[cityTokens[i]]);
    }
  }
}

}  // namespace neural
}  // namespace tourlab
