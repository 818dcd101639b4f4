#include "core/solvers/cuts.h"

#include <algorithm>
#include <map>
#include <queue>
#include <set>
#include <utility>

#include "core/support/disjoint_sets.h"

namespace tourlab::solvers {
namespace {

constexpr double kTolerance = 1e-6;

using CitySets = std::vector<std::vector<int>>;

template <class Predicate>
DisjointSets findComponents(int cityCount, const std::vector<WeightedEdge>& edges, Predicate isConnecting) {
  DisjointSets sets(cityCount);
  for (const auto& [a, b, weight] : edges) {
    if (isConnecting(weight)) sets.mergeSets(a, b);
  }
  return sets;
}

// Stoer and Wagner's minimum cut over `groups` of cities, within each connected component. Returns the
// cut of every phase whose weight is below `limit`. If any cut is below `limit`, the minimum is among them.
CitySets findCutsBelow(int cityCount, CitySets groups, const std::vector<WeightedEdge>& edges, double limit,
                       const Deadline& deadline) {
  std::vector<int> groupByCity(cityCount);
  for (int group = 0; group < std::ssize(groups); ++group) {
    for (const int city : groups[group]) groupByCity[city] = group;
  }
  std::vector<std::map<int, double>> adjacency(groups.size());
  for (const auto& [a, b, weight] : edges) {
    if (groupByCity[a] == groupByCity[b] || weight < kTolerance) continue;
    adjacency[groupByCity[a]][groupByCity[b]] += weight;
    adjacency[groupByCity[b]][groupByCity[a]] += weight;
  }

  CitySets cuts;
  std::vector<double> connectivity(groups.size());
  std::vector<bool> isAdded(groups.size());
  for (int start = 0; start < std::ssize(groups); ++start) {
    while (!adjacency[start].empty() && !deadline.hasExpired()) {
      std::vector<int> sequence;
      std::priority_queue<std::pair<double, int>> queue;
      for (queue.emplace(0, start); !queue.empty();) {
        const int group = queue.top().second;
        queue.pop();
        if (isAdded[group]) continue;
        isAdded[group] = true;
        sequence.push_back(group);
        for (const auto& [other, weight] : adjacency[group]) {
          if (!isAdded[other]) queue.emplace(connectivity[other] += weight, other);
        }
      }
      const int last = sequence.back();
      const int mergeTarget = sequence[sequence.size() - 2];
      if (connectivity[last] < limit) cuts.push_back(groups[last]);
      for (const int group : sequence) {
        connectivity[group] = 0;
        isAdded[group] = false;
      }
      groups[mergeTarget].insert(groups[mergeTarget].end(), groups[last].begin(), groups[last].end());
      for (const auto& [other, weight] : std::exchange(adjacency[last], {})) {
        adjacency[other].erase(last);
        if (other != mergeTarget) adjacency[other][mergeTarget] = adjacency[mergeTarget][other] += weight;
      }
    }
  }
  return cuts;
}

std::vector<Cut> separateSubtourCuts(int cityCount, const std::vector<WeightedEdge>& support,
                                     const Deadline& deadline) {
  CitySets sets = findComponents(cityCount, support, [](double) { return true; }).listSets();
  if (sets.size() == 1) {
    // Shrinking paths of edges with value 1 loses no violated cut (Padberg and Rinaldi 1990).
    CitySets paths =
        findComponents(cityCount, support, [](double x) { return x > 1 - kTolerance; }).listSets();
    sets = findCutsBelow(cityCount, std::move(paths), support, 2 - 10 * kTolerance, deadline);
  }
  std::vector<Cut> cuts;
  for (auto& set : sets) cuts.push_back({{std::move(set)}, 2});
  return cuts;
}

// The handle's most violated blossom: an odd number of teeth, which are its boundary edges above 0.5.
std::optional<Cut> findBlossom(std::vector<int> handle, int cityCount,
                               const std::vector<WeightedEdge>& support) {
  constexpr double kMinViolation = 0.01;
  std::vector<bool> isInHandle(cityCount);
  for (const int city : handle) isInHandle[city] = true;
  std::set<const WeightedEdge*> teeth;
  const WeightedEdge* closestToHalf = nullptr;
  double slack = 0;
  for (const WeightedEdge& edge : support) {
    if (isInHandle[edge.a] == isInHandle[edge.b]) continue;
    slack += std::min(edge.weight, 1 - edge.weight);
    if (edge.weight > 0.5) teeth.insert(&edge);
    if (closestToHalf == nullptr || std::abs(edge.weight - 0.5) < std::abs(closestToHalf->weight - 0.5))
      closestToHalf = &edge;
  }
  if (teeth.size() % 2 == 0 && closestToHalf != nullptr) {
    slack += std::abs(1 - 2 * closestToHalf->weight);
    if (teeth.erase(closestToHalf) == 0) teeth.insert(closestToHalf);
  }
  if (teeth.size() < 3 || slack > 1 - kMinViolation) return std::nullopt;
  std::ranges::sort(handle);
  Cut cut{{std::move(handle)}, 3 * static_cast<int>(teeth.size()) + 1};
  for (const WeightedEdge* tooth : teeth) cut.sets.push_back({tooth->a, tooth->b});
  return cut;
}

std::vector<Cut> separateBlossomCuts(int cityCount, const std::vector<WeightedEdge>& support,
                                     const Deadline& deadline) {
  std::vector<WeightedEdge> fractions = support;
  for (WeightedEdge& edge : fractions) edge.weight = std::min(edge.weight, 1 - edge.weight);
  CitySets handles = findCutsBelow(cityCount, DisjointSets(cityCount).listSets(), fractions, 1, deadline);
  for (const double minWeight : {kTolerance, 0.15, 0.3}) {
    for (auto& group :
         findComponents(cityCount, fractions, [minWeight](double x) { return x > minWeight; }).listSets()) {
      handles.push_back(std::move(group));
    }
  }
  std::set<Cut> cuts;
  for (auto& handle : handles) {
    if (handle.size() < 3 || deadline.hasExpired()) continue;
    if (auto cut = findBlossom(std::move(handle), cityCount, support)) cuts.insert(std::move(*cut));
  }
  return {cuts.begin(), cuts.end()};
}

}  // namespace

std::vector<Cut> separateCuts(int cityCount, const std::vector<WeightedEdge>& support,
                              const Deadline& deadline) {
  std::vector<Cut> cuts = separateSubtourCuts(cityCount, support, deadline);
  return cuts.empty() ? separateBlossomCuts(cityCount, support, deadline) : cuts;
}

}  // namespace tourlab::solvers
