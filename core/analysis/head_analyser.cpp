#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include "core/analysis/analyser.h"
#include "core/neural/trace.h"
#include "core/problem/layout.h"

namespace tourlab {
namespace {

constexpr int kMapCellCount = HeadResult::kMapSide * HeadResult::kMapSide;

// A city that a query can attend to.
struct Candidate {
  std::uint16_t city;
  std::uint8_t cell;  // in the map, or kMapCellCount outside it
};

// For each city, all the others by ascending distance. The lower index wins a tie.
std::vector<std::vector<Candidate>> rankCandidates(const Instance& instance) {
  const std::vector<Point> layout = computePlanarLayout(instance);
  const double cellsPerUnit = std::sqrt(instance.cityCount) / 2 / HeadResult::kCellSize;
  std::vector<std::vector<Candidate>> ranked(instance.cityCount);
  std::vector<std::pair<double, int>> others;
  for (int query = 0; query < instance.cityCount; ++query) {
    others.clear();
    for (int city = 0; city < instance.cityCount; ++city) {
      if (city != query) others.emplace_back(instance.getDistance(query, city), city);
    }
    std::ranges::sort(others);
    ranked[query].reserve(others.size());
    for (const auto& [distance, city] : others) {
      const double column =
          std::floor((layout[city].x - layout[query].x) * cellsPerUnit + HeadResult::kMapSide / 2.0);
      const double row =
          std::floor((layout[query].y - layout[city].y) * cellsPerUnit + HeadResult::kMapSide / 2.0);
      const bool isInMap = std::min(row, column) >= 0 && std::max(row, column) < HeadResult::kMapSide;
      ranked[query].push_back(
          {static_cast<std::uint16_t>(city),
           static_cast<std::uint8_t>(isInMap ? row * HeadResult::kMapSide + column : kMapCellCount)});
    }
  }
  return ranked;
}

// One query of one instance.
struct Query {
  int city;
  std::span<const Candidate> candidates;
  Edge optimalNeighbours;
};

// One head's sums over the rows of one instance.
struct HeadSums {
  // `weights` is indexed by city, and is 0 for a city that is neither the query nor a candidate.
  void addRow(const Query& query, const float* weights, double firstCityWeight) {
    const auto computeEntropyTerm = [](float weight) {
      return weight > 1e-9F ? -weight * std::log(weight) : 0.0F;
    };
    float rank = 0;
    float rowEntropy = computeEntropyTerm(weights[query.city]);
    float rowRank = 0;
    for (const auto [city, cell] : query.candidates) {
      rowRank += ++rank * weights[city];
      map[cell] += weights[city];
    }
    for (const Candidate candidate : query.candidates)
      rowEntropy += computeEntropyTerm(weights[candidate.city]);
    entropy += rowEntropy;
    rankSum += rowRank;
    onNearest += weights[query.candidates.front().city];
    onOptimal += weights[query.optimalNeighbours.first] + weights[query.optimalNeighbours.second];
    onFirst += firstCityWeight;
    ++rowCount;
  }

  void addTo(AttentionStatistics& statistics, std::vector<double>& mapSums) const {
    statistics.entropy.addValue(entropy / rowCount);
    statistics.meanRank.addValue(rankSum / rowCount);
    statistics.onNearest.addValue(onNearest / rowCount);
    statistics.onOptimal.addValue(onOptimal / rowCount);
    statistics.onFirst.addValue(onFirst / rowCount);
    mapSums.resize(kMapCellCount);
    std::ranges::transform(mapSums, map, mapSums.begin(), std::plus());
  }

  std::string view = {};
  int head = 0;
  double rowCount = 0;
  double entropy = 0;
  double rankSum = 0;
  double onNearest = 0;
  double onOptimal = 0;
  double onFirst = 0;
  std::array<float, kMapCellCount + 1> map = {};  // the last element is everything outside the map
};

struct InstanceSums {
  std::vector<HeadSums> encoderHeads;
  std::vector<HeadSums> stepHeads;
  HeadSums uniformEncoderHead;
  HeadSums uniformStepHead;
};

InstanceSums measureHeads(const Model& model, const Instance& instance, const Tour& tour,
                          const Tour& referenceTour, const std::stop_token& stop) {
  const std::vector<std::vector<Candidate>> ranked = rankCandidates(instance);
  const std::vector<Edge> neighbours = findTourNeighbours(referenceTour);
  const std::size_t cityCount = tour.size();
  InstanceSums sums;
  const auto addEncoderRows = [&](HeadSums& head, const float* row, std::size_t stride) {
    for (int city = 0; city < instance.cityCount; ++city, row += stride)
      head.addRow({city, ranked[city], neighbours[city]}, row, row[tour.front()]);
  };
  const Trace trace = Trace::fromTour(model, instance, tour, [&](const AttentionView& view) {
    addEncoderRows(sums.encoderHeads.emplace_back(HeadSums{view.name, view.head}), view.weights.data(),
                   cityCount);
  });
  std::vector<float> uniformRow(cityCount, 1.0F / static_cast<float>(cityCount));
  if (!sums.encoderHeads.empty()) addEncoderRows(sums.uniformEncoderHead, uniformRow.data(), 0);

  std::vector<char> isVisited(cityCount);
  std::vector<Candidate> unvisited;
  const auto addStepRows = [&](int step, const std::vector<AttentionView>& views) {
    const int current = tour[step - 1];
    isVisited[current] = 1;
    uniformRow[current] = 0;
    unvisited.clear();
    std::ranges::copy_if(ranked[current], std::back_inserter(unvisited),
                         [&](Candidate candidate) { return isVisited[candidate.city] == 0; });
    for (const Candidate candidate : unvisited)
      uniformRow[candidate.city] = 1.0F / static_cast<float>(unvisited.size());
    const Query query{current, unvisited, neighbours[current]};
    const std::size_t tokenCount = views.front().tokenWeights.size();
    sums.uniformStepHead.addRow(query, uniformRow.data(),
                                tokenCount > 0 ? 1.0 / static_cast<double>(tokenCount) : 0);
    for (std::size_t i = 0; i < views.size(); ++i) {
      if (step == 1) sums.stepHeads.push_back({views[i].name, views[i].head});
      sums.stepHeads[i].addRow(query, views[i].weights.data(),
                               tokenCount > 0 ? views[i].tokenWeights[StepTokens::kDestinationToken] : 0);
    }
  };
  trace.forEachStepAttention(addStepRows, stop);
  return sums;
}

class HeadAnalyser final : public Analyser {
 public:
  explicit HeadAnalyser(const AnalyserContext& context) : model_(*context.model), options_(context.options) {}

  void addBatch(const AnalysisBatch& batch, const ExecutionContext& context) override {
    std::vector<InstanceSums> sums(batch.instances.size());
    forEachInParallel(sums.size(), context, [&](std::size_t i) {
      const Instance& instance = batch.instances[i];
      sums[i] = measureHeads(model_, instance, batch.tours[i],
                             findReferenceTour(instance, options_, context.stopToken), context.stopToken);
    });
    for (const InstanceSums& instance : sums) {
      std::size_t index = 0;
      for (const HeadSums& head : instance.encoderHeads) addHead(index++, head, instance.uniformEncoderHead);
      for (const HeadSums& head : instance.stepHeads) addHead(index++, head, instance.uniformStepHead);
    }
  }

  void writeResult(AnalysisResult& result) const override {
    result.methodDescription = fmt::format(
        "Means over each head's rows of attention in greedy tours. A rank counts the candidates by distance, "
        "from 1. "
        "A head is “first city” with at least 30% of its weight there, “nearest neighbour” with 60% on the "
        "nearest city, "
        "“local” with at most half the mean rank of uniform attention, “diffuse” with 90% of its entropy, "
        "and otherwise “global”. {}",
        describeReferenceTours(options_));
    result.heads.clear();
    for (const Totals& totals : totals_) {
      HeadResult& head = result.heads.emplace_back(totals.result);
      for (int cell = 0; cell < kMapCellCount; ++cell)
        head.map.push_back(static_cast<float>(totals.map[cell] / totals.uniformMap[cell]));
    }
  }

 private:
  struct Totals {
    HeadResult result;
    std::vector<double> map = {};
    std::vector<double> uniformMap = {};
  };

  void addHead(std::size_t index, const HeadSums& head, const HeadSums& uniformHead) {
    if (index == totals_.size()) totals_.push_back({{head.view, head.head}});
    head.addTo(totals_[index].result.measured, totals_[index].map);
    uniformHead.addTo(totals_[index].result.uniform, totals_[index].uniformMap);
  }

  const Model& model_;
  const AnalysisOptions& options_;
  std::vector<Totals> totals_;
};

}  // namespace

std::unique_ptr<Analyser> makeHeadAnalyser(const AnalyserContext& context) {
  return std::make_unique<HeadAnalyser>(context);
}

}  // namespace tourlab
