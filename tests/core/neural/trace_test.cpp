#include <cmath>
#include <numeric>

#include "core/analysis/trace_table.h"
#include "core/neural/trace.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/neural/trained_models.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

using testing::listTestArchitectures;
using testing::makeUniformInstances;
using testing::trainModel;

Config makeSingleLayerStepEncoderConfig() {
  return makeConfig({{"preset", "step-encoder"}, {"width", "8"}, {"heads", "2"}, {"step-layers", "1"}});
}

TEST(Trace, AttentionCoversExactlyTheUnvisitedCities) {
  const Instance instance = makeUniformInstances(19, 1).front();
  for (const Config& config : listTestArchitectures()) {
    const Model model = trainModel(config, 3);
    const Trace trace(model, instance);
    const Tour& tour = trace.getTour();
    EXPECT_EQ(tour, model.solve({&instance, 1}).front());
    for (int step = 1; step < 19; ++step) {
      const auto views = trace.computeStepAttention(step);
      ASSERT_EQ(views.size(), 1 + (config.model.decoder == DecoderKind::Pointer ? config.model.glimpses
                                                                                : config.model.heads));
      for (const AttentionView& view : views) {
        EXPECT_NEAR(std::reduce(view.weights.begin(), view.weights.end()), 1, 1e-5);
        for (int i = 0; i < 19; ++i) EXPECT_EQ(view.weights[tour[i]] > 0, i >= step) << view.name;
      }
      EXPECT_EQ(views.back().name, "pointer");
      EXPECT_NEAR(views.back().weights[tour[step]], std::ranges::max(views.back().weights), 1e-6);
      EXPECT_TRUE(step > 16 || views.size() < 3 || views[0].weights != views[1].weights)
          << "heads and glimpses differ";
    }
    if (config.model.encoderLayers == 0) continue;
    const auto encoder = trace.computeEncoderAttention(static_cast<int>(config.model.encoderLayers));
    EXPECT_EQ(encoder.size(), config.model.heads);
    for (const AttentionView& view : encoder) {
      EXPECT_EQ(view.name, "encoder" + std::to_string(config.model.encoderLayers));
      EXPECT_NEAR(std::reduce(view.weights.end() - 19, view.weights.end()), 1, 1e-5);
      EXPECT_GT(std::ranges::min(view.weights), 0) << "every city attends to every city";
    }
  }
}

TEST(Trace, FromTourWithAnEncoderVisitorGivesTheAttentionOfADecodedTrace) {
  const Instance instance = makeUniformInstances(19, 1).front();
  for (const Config& config : testing::listAllTestArchitectures()) {
    const Model model = Model::makeUntrained(config);
    const Trace decoded(model, instance);
    std::vector<std::vector<float>> expected;
    decoded.forEachEncoderAttention([&](const AttentionView& view) { expected.push_back(view.weights); });
    std::vector<std::vector<float>> actual;
    const Trace replayed =
        Trace::fromTour(model, instance, decoded.getTour(),
                        [&](const AttentionView& view) { actual.push_back(view.weights); });
    EXPECT_EQ(actual, expected);
    EXPECT_EQ(replayed.computeViewWeights(5, 0), decoded.computeViewWeights(5, 0));
  }
}

TEST(Trace, RecordedEntropiesMatchTheOutputProbabilities) {
  const Instance instance = makeUniformInstances(19, 1).front();
  for (const Config& config : {testing::makeTinyConfig({}), makeSingleLayerStepEncoderConfig()}) {
    const Trace trace(trainModel(config, 0), instance, {3, 18, 7});
    ASSERT_EQ(trace.getEntropies().size(), 18);
    for (int step = 1; step < 19; ++step) {
      const std::vector<AttentionView> views = trace.computeStepAttention(step);
      double expected = 0;
      for (const float weight : views.back().weights) expected -= weight > 0 ? weight * std::log(weight) : 0;
      EXPECT_NEAR(trace.getEntropies()[step - 1], expected, 1e-4);
      EXPECT_EQ(trace.computeViewWeights(step, 0), views.front().weights);
    }
  }
}

TEST(Trace, TokenTableAccountsForEveryUnvisitedCityAndAllWeight) {
  constexpr int kCityCount = 40;
  const Instance instance = makeUniformInstances(kCityCount, 1).front();
  const Trace trace(trainModel(makeSingleLayerStepEncoderConfig(), 0), instance);
  const auto rows = testing::parseCsvRows(formatTraceCsv(trace, {}, TraceTable::Tokens));
  std::vector<double> weightSums(kCityCount);
  std::vector<int> cityCounts(kCityCount);
  for (const auto& row : std::span(rows).subspan(1)) {
    if (row.at(1) != "layer1" || row.at(2) != "2") continue;
    weightSums.at(std::stoi(row[0])) += std::stod(row.at(9));
    if (row[4] == "near" || row[4] == "cell") cityCounts[std::stoi(row[0])] += std::stoi(row[8]);
  }
  for (int step = 1; step < kCityCount; ++step) {
    EXPECT_NEAR(weightSums[step], 1, 1e-5);
    EXPECT_EQ(cityCounts[step], kCityCount - step);
  }
  const Trace pointerTrace(trainModel(testing::makeTinyConfig({}), 0), instance);
  EXPECT_THROW(formatTraceCsv(pointerTrace, {}, TraceTable::Tokens), InputError);
}

TEST(Trace, FollowsTheForcedPrefixAndThenThePolicy) {
  const Instance instance = makeUniformInstances(12, 1).front();
  for (const Config& config : listTestArchitectures()) {
    const Model model = trainModel(config, 3);
    const Trace trace(model, instance, {5, 2, 9});
    const Tour& tour = trace.getTour();
    ASSERT_TRUE(isPermutation(tour, 12));
    EXPECT_EQ(Tour(tour.begin(), tour.begin() + 3), (Tour{5, 2, 9}));
    for (int step = 3; step < 12; ++step) {
      const std::vector<float> weights = trace.computeStepAttention(step).back().weights;
      EXPECT_NEAR(weights[tour[step]], std::ranges::max(weights), 1e-6);
    }
    // The frequency of each next city in sampled tours matches that step's probabilities.
    constexpr int kSamples = 2000;
    std::vector<double> frequencies(12);
    for (const Tour& sample : trace.sampleTours(4, kSamples)) {
      ASSERT_TRUE(std::equal(tour.begin(), tour.begin() + 4, sample.begin()));
      frequencies[sample[4]] += 1.0 / kSamples;
    }
    const std::vector<float> weights = trace.computeStepAttention(4).back().weights;
    for (int city = 0; city < 12; ++city) EXPECT_NEAR(frequencies[city], weights[city], 0.045);
  }
}

TEST(Trace, ReloadedCriticEstimatesAreInInstanceUnits) {
  for (const std::string kind : {"critic", "td-critic"}) {
    const Config config = testing::makeTinyConfig({{"baseline", kind},
                                                   {"cities", "10"},
                                                   {"batch-size", "64"},
                                                   {"learning-rate", "0.01"},
                                                   {"critic-learning-rate", "0.01"}});
    const Model model(trainModel(config, 300).save());
    double ratio = 0;
    for (Instance instance : makeUniformInstances(10, 50)) {
      for (Point& point : instance.points) point = {700 * point.x, 700 * point.y};
      const Trace trace(model, instance);
      const std::vector<double> estimates = trace.computeCriticEstimates();
      ASSERT_EQ(estimates.size(), kind == "critic" ? 1 : 9);
      EXPECT_TRUE(kind == "critic" || estimates.back() < estimates.front() / 2);
      ratio += estimates.front() / computeTourLength(instance, trace.getTour()) / 50;
    }
    EXPECT_NEAR(ratio, 1, 0.1);
  }
  EXPECT_TRUE(Trace(trainModel(testing::makeTinyConfig({{"baseline", "moving-average"}}), 1),
                    makeUniformInstances(5, 1)[0])
                  .computeCriticEstimates()
                  .empty());
}

TEST(Trace, TwoComponentsExplainALinearEmbeddingButNotAConvolution) {
  const Instance instance = makeUniformInstances(40, 1).front();
  const auto computeComponents = [&](const std::string& embedding) {
    return Trace(trainModel(testing::makeTinyConfig({{"embedding", embedding}}), 0), instance)
        .computeComponents(false, 3);
  };
  const auto linear = computeComponents("linear");
  EXPECT_NEAR(linear[0].varianceFraction + linear[1].varianceFraction, 1, 1e-6);
  const auto dot = [&](int a, int b) {
    return std::transform_reduce(linear[a].scores.begin(), linear[a].scores.end(), linear[b].scores.begin(),
                                 0.0);
  };
  EXPECT_NEAR(dot(0, 1) / dot(0, 0), 0, 1e-5);
  EXPECT_NEAR(dot(1, 1) / dot(0, 0), linear[1].varianceFraction / linear[0].varianceFraction, 1e-5);
  EXPECT_GT(computeComponents("residual-conv")[2].varianceFraction, 0.01);
}

}  // namespace
}  // namespace tourlab
