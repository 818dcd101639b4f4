#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <memory>
#include "core/analysis/analyser.h"
#include "core/neural/linear_probe.h"
#include "core/neural/trace.h"
#include "core/problem/layout.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr std::size_t kTargetCount = kProbeTargetNames.size();
constexpr int kEdgeCandidateCount = 4;

// By Andrew's monotone chain. A city inside an edge of the hull does not count.
std::vector<bool> findHullCities(const std::vector<Point>& points) {
  Tour order = makeIdentityTour(static_cast<int>(points.size()));
  std::ranges::sort(order, {}, [&](int city) { return std::pair(points[city].x, points[city].y); });
  const auto isLeftTurn = [&](int a, int b, int c) {
    return (points[b].x - points[a].x) * (points[c].y - points[a].y) >
           (points[b].y - points[a].y) * (points[c].x - points[a].x);
  };
  std::vector<bool> isOnHull(points.size());
  for (int half = 0; half < 2; ++half, std::ranges::reverse(order)) {
    std::vector<int> chain;
    for (const int city : order) {
      while (chain.size() >= 2 && !isLeftTurn(chain[chain.size() - 2], chain.back(), city)) chain.pop_back();
      chain.push_back(city);
    }
    for (const int city : chain) isOnHull[city] = true;
  }
  return isOnHull;
}

// The targets of one instance, and where their vectors lie in any layer's output.
class ProbeTargets {
 public:
  ProbeTargets(const Trace& trace, const Instance& instance, const Tour& referenceTour)
      : layout_(computePlanarLayout(instance)),
        densities_(computeLocalDensities(instance)),
        isOnHull_(findHullCities(layout_)),
        neighbours_(findTourNeighbours(referenceTour)) {
    const ModelConfig& config = trace.getModel().getConfig().model;
    if (config.isEncoderDecoder()) {
      for (int city = 0; const std::vector<int>& nearest : findNearestCities(instance, kEdgeCandidateCount)) {
        queries_.push_back({{city, city}});
        for (const int other : nearest) queries_.back().candidates.push_back({other, other});
        ++city;
      }
      return;
    }
    const auto tokensPerStep = static_cast<int>(StepTokens::kFirstNearToken + config.nearCityCount);
    for (int step = 1; step < instance.cityCount; ++step) {
      const std::vector<int> nearCities = trace.computeStepTokens(step)->nearCities;
      const int firstRow = (step - 1) * tokensPerStep;
      queries_.push_back({{trace.getTour()[step - 1], firstRow + StepTokens::kCurrentToken}});
      for (int i = 0; i < std::min<int>(kEdgeCandidateCount, static_cast<int>(nearCities.size())); ++i)
        queries_.back().candidates.push_back({nearCities[i], firstRow + StepTokens::kFirstNearToken + i});
    }
  }

  // In the order of kProbeTargetNames.
  std::array<ProbeSamples, kTargetCount> makeSamples(const TensorFile::Array& vectors) const {
    const auto getVector = [&](CityRow city) {
      return std::span(vectors.values).subspan(city.row * vectors.shape.back(), vectors.shape.back());
    };
    std::array<ProbeSamples, kTargetCount> samples;
    auto& [coordinates, density, hull, edges] = samples;
    for (const auto& [query, candidates] : queries_) {
      const std::span<const float> vector = getVector(query);
      coordinates.features.insert(coordinates.features.end(), vector.begin(), vector.end());
      coordinates.targets.insert(coordinates.targets.end(), {static_cast<float>(layout_[query.city].x),
                                                             static_cast<float>(layout_[query.city].y)});
      density.targets.push_back(std::log(densities_[query.city]));
      hull.targets.push_back(isOnHull_[query.city] ? 1 : 0);
      for (const CityRow candidate : candidates) {
        std::ranges::transform(vector, getVector(candidate), std::back_inserter(edges.features),
                               std::multiplies());
        std::ranges::transform(vector, getVector(candidate), std::back_inserter(edges.features),
                               [](float a, float b) { return std::abs(a - b); });
        const auto [successor, predecessor] = neighbours_[query.city];
        edges.targets.push_back(candidate.city == successor || candidate.city == predecessor ? 1 : 0);
      }
    }
    density.features = hull.features = coordinates.features;
    coordinates.rowCount = density.rowCount = hull.rowCount = std::ssize(queries_);
    edges.rowCount = std::ssize(edges.targets);
    return samples;
  }

 private:
  struct CityRow {
    int city;
    int row;
  };
  struct Query {
    CityRow city;
    std::vector<CityRow> candidates = {};
  };

  std::vector<Point> layout_;
  std::vector<float> densities_;
  std::vector<bool> isOnHull_;
  std::vector<Edge> neighbours_;
  std::vector<Query> queries_;
};

class ProbeAnalyser final : public Analyser {
 public:
  explicit ProbeAnalyser(const AnalyserContext& context)
      : options_(context.options), models_{*context.model, Model::makeUntrained(context.model->getConfig())} {
    const ModelConfig& config = context.model->getConfig().model;
    const std::int64_t layerCount = config.isStepEncoder() ? config.stepLayers : config.encoderLayers;
    for (std::int64_t layer = 0; layer <= layerCount; ++layer) {
      for (const std::string_view target : kProbeTargetNames)
        results_.push_back({formatLayerName(config, layer), std::string(target)});
    }
    probes_.resize(models_.size() * results_.size());
    constexpr std::size_t kMinSplitCount = 20;
    fitsOnInput_ = context.usableIndices.size() >= kMinSplitCount;
    generatedCityCount_ =
        std::min(context.instances[context.usableIndices.front()].cityCount, kFittedCityCount / 5);
    for (int cityCount = 0;
         fitsOnInput_ && cityCount < kFittedCityCount && fittedCount_ < context.usableIndices.size() / 2;
         ++fittedCount_)
      cityCount += context.instances[context.usableIndices[fittedCount_]].cityCount;
  }

  void addBatch(const AnalysisBatch& batch, const ExecutionContext& context) override {
    if (!fitsOnInput_ && seenCount_ == 0) {
      const std::vector<Instance> generated = generateInstances(
          {Distribution::Uniform, generatedCityCount_, kFittedCityCount / generatedCityCount_},
          RandomStream::Analysis);
      addTrainingInstances(generated, models_.front().solve(generated, {}, context), context);
    }
    const std::size_t trainingCount =
        std::min(batch.instances.size(), fittedCount_ - std::min(fittedCount_, seenCount_));
    addTrainingInstances(std::span(batch.instances).first(trainingCount), batch.tours, context);
    seenCount_ += batch.instances.size();
    if (trainingCount == batch.instances.size()) return;
    if (!std::exchange(isFitted_, true))
      forEachInParallel(probes_.size(), context, [&](std::size_t i) { probes_[i].fitWeights(); });
    scoreInstances(std::span(batch.instances).subspan(trainingCount),
                   std::span(batch.tours).subspan(trainingCount), context);
  }

  void writeResult(AnalysisResult& result) const override {
    result.instanceCount = seenCount_ - std::min(fittedCount_, seenCount_);
    result.probes = results_;
    result.methodDescription = fmt::format(
        "R² of ridge regression from each layer's {}, fitted on {} and scored on held-out instances, beside "
        "the same network with its initial weights. "
        "Density is the logarithm of that of the 5 nearest cities. An edge to one of the {} nearest cities "
        "is read from the product and the absolute difference of the two vectors. {}",
        models_.front().getConfig().model.isStepEncoder() ? "vector of the current city at each step"
                                                          : "city vectors",
        fitsOnInput_ ? "the first " + formatQuantity(fittedCount_, "instance")
                     : "generated uniform instances",
        kEdgeCandidateCount, describeReferenceTours(options_));
  }

 private:
  static constexpr int kFittedCityCount = 5000;

  // Calls `visit(probeIndex, samples)` for each model, layer and target.
  template <class Visit>
  void forEachProbe(const Instance& instance, const Tour& tour, const std::stop_token& stop,
                    const Visit& visit) const {
    std::optional<ProbeTargets> targets;
    std::size_t index = 0;
    for (const Model& model : models_) {
      const Trace trace = Trace::fromTour(model, instance, tour);
      if (!targets) targets.emplace(trace, instance, findReferenceTour(instance, options_, stop));
      for (const LayerVectors& layer : trace.computeLayerVectors()) {
        for (const ProbeSamples& samples : targets->makeSamples(layer.vectors)) visit(index++, samples);
      }
    }
  }

  void addTrainingInstances(std::span<const Instance> instances, std::span<const Tour> tours,
                            const ExecutionContext& context) {
    forEachInParallel(instances.size(), context, [&](std::size_t i) {
      forEachProbe(
          instances[i], tours[i], context.stopToken,
          [&](std::size_t index, const ProbeSamples& samples) { probes_[index].addSamples(samples); });
    });
  }

  void scoreInstances(std::span<const Instance> instances, std::span<const Tour> tours,
                      const ExecutionContext& context) {
    std::vector<std::vector<std::optional<double>>> scores(instances.size());
    forEachInParallel(instances.size(), context, [&](std::size_t i) {
      forEachProbe(instances[i], tours[i], context.stopToken,
                   [&](std::size_t index, const ProbeSamples& samples) {
                     scores[i].push_back(probes_[index].computeScore(samples));
                   });
    });
    for (const std::vector<std::optional<double>>& instanceScores : scores) {
      for (std::size_t index = 0; index < instanceScores.size(); ++index) {
        ProbeResult& result = results_[index % results_.size()];
        if (const std::optional<double> score = instanceScores[index])
          (index < results_.size() ? result.trained : result.untrained).addValue(*score);
      }
    }
  }

  const AnalysisOptions& options_;
  std::array<Model, 2> models_;  // trained and untrained
  std::vector<ProbeResult> results_;
  std::deque<LinearProbe> probes_;
  bool fitsOnInput_ = false;
  int generatedCityCount_ = 0;
  std::size_t fittedCount_ = 0;  // the leading instances of the input that the probes are fitted on
  std::size_t seenCount_ = 0;
  bool isFitted_ = false;
};

}  // namespace

std::unique_ptr<Analyser> makeProbeAnalyser(const AnalyserContext& context) {
  return std::make_unique<ProbeAnalyser>(context);
}

}  // namespace tourlab
