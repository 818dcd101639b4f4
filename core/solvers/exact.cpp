#include "core/solvers/exact.h"

#include <algorithm>
#include <limits>
#include <set>

#include "core/solvers/fixed_edges.h"
#include "core/solvers/relaxation.h"

namespace tourlab::solvers {
namespace {

constexpr double kIntegralityTolerance = 1e-6;

bool hasIntegerLengths(const Instance& instance) {
  if (isUnrounded(instance.metric)) return false;
  return std::ranges::all_of(instance.weights, [](double weight) { return weight == std::floor(weight); });
}

class BranchAndCut {
 public:
  BranchAndCut(const Instance& instance, Tour initialTour, const Deadline& deadline)
      : instance_(instance),
        deadline_(deadline),
        hasIntegerLengths_(hasIntegerLengths(instance)),
        bestTour_(std::move(initialTour)),
        bestLength_(computeTourLength(instance, bestTour_)),
        relaxation_(instance, bestLength_ != 0 ? std::abs(bestLength_) / instance.cityCount : 1, deadline) {}

  Solution runSearch(const CandidateLists& candidates) {
    // The initial bound: a city's two tour edges are at least as long as its two shortest edges.
    std::set<Edge> edges = getBestTourEdges();
    for (int city = 0; city < instance_.cityCount; ++city) {
      lowerBound_ +=
          (candidates.getCandidates(city)[0].distance + candidates.getCandidates(city)[1].distance) / 2;
      for (const Candidate& candidate : candidates.getCandidates(city))
        edges.insert(std::minmax(city, candidate.city));
    }
    if (!reachesCutoff(lowerBound_) && solveRoot(std::move(edges)) && !reachesCutoff(lowerBound_) &&
        eliminateEdgesByReducedCost()) {
      lowerBound_ = exploreBranch(lowerBound_);
    }
    return {bestTour_, bestLength_, reachesCutoff(lowerBound_) ? bestLength_ : lowerBound_};
  }

 private:
  // The absolute numerical tolerance of a bound.
  double getTolerance() const { return 1e-9 * std::abs(bestLength_); }

  // A bound at or above the cutoff excludes a better tour. With integer lengths, a better tour is shorter by
  // at least 1.
  double getCutoff() const {
    return bestLength_ - std::max(getTolerance(), hasIntegerLengths_ ? 0.999 - getTolerance() : 0);
  }
  bool reachesCutoff(double bound) const { return bound >= getCutoff(); }

  std::set<Edge> getBestTourEdges() const {
    std::set<Edge> edges;
    for (std::size_t i = 0; i < bestTour_.size(); ++i)
      edges.insert(std::minmax(bestTour_[i], bestTour_[(i + 1) % bestTour_.size()]));
    return edges;
  }

  std::vector<WeightedEdge> getSupportEdges() const {
    std::vector<WeightedEdge> edges;
    for (std::size_t i = 0; i < relaxation_.getEdges().size(); ++i) {
      const auto [a, b] = relaxation_.getEdges()[i];
      if (relaxation_.getValues()[i] > kIntegralityTolerance)
        edges.push_back({a, b, relaxation_.getValues()[i]});
    }
    return edges;
  }

  // Adds cuts until none is found or blossoms no longer raise the bound. On return no subtour cut is
  // violated, unless the bound has reached the cutoff. Returns nullopt if the deadline has passed.
  std::optional<double> runCuttingPlanes() {
    constexpr int kMaxStalledRoundCount = 3;
    double previousBound = -std::numeric_limits<double>::infinity();
    for (int stalledRoundCount = 0;;) {
      const auto bound = relaxation_.solveLp();
      if (!bound || reachesCutoff(*bound)) return bound;
      std::vector<Cut> cuts = separateCuts(instance_.cityCount, getSupportEdges(), deadline_);
      if (deadline_.hasExpired()) return std::nullopt;
      if (cuts.empty()) return bound;
      if (cuts.front().sets.size() > 1) {
        stalledRoundCount =
            *bound - previousBound < 0.01 * (bestLength_ - *bound) ? stalledRoundCount + 1 : 0;
        if (stalledRoundCount == kMaxStalledRoundCount) return bound;
        previousBound = *bound;
      }
      relaxation_.dropSlackCuts();
      relaxation_.addCuts(std::move(cuts));
    }
  }

  // Column generation: adds edges until none outside the relaxation could lower its bound.
  bool solveRoot(std::set<Edge> edges) {
    for (std::size_t edgeCount = 0; edgeCount < edges.size() && !reachesCutoff(lowerBound_);) {
      edgeCount = edges.size();
      relaxation_.setEdges({edges.begin(), edges.end()});
      if (!runCuttingPlanes()) return false;
      const auto pricing = relaxation_.priceEdges(-getTolerance() / instance_.cityCount, 8);
      if (!pricing) return false;
      lowerBound_ = std::max(lowerBound_, pricing->lowerBound);
      for (const WeightedEdge& edge : pricing->edges) edges.emplace(edge.a, edge.b);
    }
    return true;
  }

  // Keeps exactly the edges that a better tour could use. Returns false if they exceed the limit or the
  // deadline has passed.
  bool eliminateEdgesByReducedCost() {
    constexpr std::size_t kMaxEdges = 5'000'000;
    const std::size_t maxEdgesPerCity = kMaxEdges / instance_.cityCount;
    const auto root = relaxation_.priceEdges(-std::numeric_limits<double>::infinity(), 0);
    const auto remaining =
        root ? relaxation_.priceEdges(getCutoff() - root->lowerBound + getTolerance(), maxEdgesPerCity)
             : root;
    if (!remaining) return false;
    std::set<Edge> edges = getBestTourEdges();
    std::vector<std::size_t> counts(instance_.cityCount);
    for (const WeightedEdge& edge : remaining->edges) {
      if (++counts[edge.a] == maxEdgesPerCity) return false;
      edges.emplace(edge.a, edge.b);
    }
    relaxation_.setEdges({edges.begin(), edges.end()});
    return true;
  }

  // Strong branching: of the longest, most fractional edges, the one with the largest product of bound
  // increases.
  std::optional<int> selectBranchingEdge(double bound) {
    constexpr std::size_t kStrongBranchingEdgeCount = 8;
    std::vector<std::pair<double, int>> fractional;
    for (int i = 0; i < std::ssize(relaxation_.getEdges()); ++i) {
      const double fraction = std::min(relaxation_.getValues()[i], 1 - relaxation_.getValues()[i]);
      const auto [a, b] = relaxation_.getEdges()[i];
      if (fraction > kIntegralityTolerance)
        fractional.emplace_back(-fraction * std::abs(instance_.getDistance(a, b)), i);
    }
    std::ranges::sort(fractional);
    fractional.resize(std::min(fractional.size(), kStrongBranchingEdgeCount));
    std::optional<int> best;
    double bestScore = -1;
    for (const auto& [priority, edge] : fractional) {
      double score = 1;
      for (const double value : {0, 1}) {
        relaxation_.setBounds(edge, value, value);
        score *=
            std::max(std::min(relaxation_.solveLp(/*isEstimate=*/true).value_or(bound), bestLength_) - bound,
                     getTolerance());
      }
      relaxation_.setBounds(edge, 0, 1);
      if (score > bestScore) std::tie(bestScore, best) = std::pair(score, edge);
    }
    return best;
  }

  // Requires an integral solution without subtours.
  void updateIncumbent() {
    Instance cycle{.cityCount = instance_.cityCount};
    for (const WeightedEdge& edge : getSupportEdges()) cycle.fixedEdges.emplace_back(edge.a, edge.b);
    Tour tour = FixedEdges(cycle).applyToTour(bestTour_);
    if (const double length = computeTourLength(instance_, tour); length < bestLength_) {
      bestTour_ = std::move(tour);
      bestLength_ = length;
    }
  }

  // Depth first, because the initial tour is nearly always optimal. Returns a lower bound on the unexplored
  // tours of this branch, or infinity if there are none.
  double exploreBranch(double parentBound) {
    const auto bound = deadline_.hasExpired() ? std::nullopt : runCuttingPlanes();
    if (!bound) return parentBound;
    if (reachesCutoff(*bound)) return std::numeric_limits<double>::infinity();
    const auto edge = selectBranchingEdge(*bound);
    if (!edge) {
      updateIncumbent();
      return std::numeric_limits<double>::infinity();
    }
    double unexploredBound = std::numeric_limits<double>::infinity();
    for (const double value : {1, 0}) {
      relaxation_.setBounds(*edge, value, value);
      unexploredBound = std::min(unexploredBound, exploreBranch(std::max(parentBound, *bound)));
    }
    relaxation_.setBounds(*edge, 0, 1);
    return unexploredBound;
  }

  const Instance& instance_;
  const Deadline& deadline_;
  bool hasIntegerLengths_;
  Tour bestTour_;
  double bestLength_;
  double lowerBound_ = 0;
  Relaxation relaxation_;
};

}  // namespace

Solution runBranchAndCut(const Instance& instance, const CandidateLists& candidates, Tour initialTour,
                         const Deadline& deadline) {
  return BranchAndCut(instance, std::move(initialTour), deadline).runSearch(candidates);
}

}  // namespace tourlab::solvers
