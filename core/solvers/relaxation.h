#pragma once

#include <memory>
#include <span>

#include "core/solvers/cuts.h"

class Highs;

namespace tourlab::solvers {

/// The linear relaxation of a tour over a subset of the edges: each edge has a value from 0 to 1, each city
/// has degree 2, and the cuts added so far hold.
class Relaxation {
 public:
  /// Costs are divided by `costScale`, a typical edge length, to suit the LP solver's tolerances.
  Relaxation(const Instance& instance, double costScale, const Deadline& deadline);
  ~Relaxation();

  /// Replaces the edges, which must include the instance's fixed ones. The cuts are kept.
  void setEdges(std::vector<Edge> edges);
  const std::vector<Edge>& getEdges() const { return edges_; }

  void addCuts(std::vector<Cut> cuts);
  /// Drops the cuts that have not been tight in any recent solution.
  void dropSlackCuts();
  void setBounds(int edge, double lower, double upper);

  /// Returns the objective value, infinity if the LP is infeasible, or nullopt if the deadline has passed or
  /// the solver failed. With `isEstimate`, it runs a few iterations only and then restores the basis.
  std::optional<double> solveLp(bool isEstimate = false);

  /// The value of each edge in the last full solution.
  std::span<const double> getValues() const { return values_; }

  /// The result of pricing every pair of cities, which needs no distance matrix.
  struct Pricing {
    /// Valid for every tour of the instance, whichever edges it uses.
    double lowerBound = 0;
    /// Edges whose reduced cost is below the limit, with that cost as weight. A tour that uses an edge is
    /// at least its reduced cost longer than `lowerBound`.
    std::vector<WeightedEdge> edges;
  };
  /// Returns nullopt if the deadline has passed. Keeps only the cheapest `maxEdgesPerCity` edges from each
  /// city to cities with a higher index.
  std::optional<Pricing> priceEdges(double limit, std::size_t maxEdgesPerCity) const;

 private:
  void addRows(std::span<const Cut> cuts);

  const Instance& instance_;
  double costScale_;
  const Deadline& deadline_;
  std::unique_ptr<Highs> highs_;
  std::vector<Edge> edges_;
  std::vector<std::vector<int>> incidentEdges_;
  std::vector<Cut> cuts_;
  std::vector<int> slackSolveCounts_;
  std::vector<double> values_;
  std::vector<double> duals_;
};

}  // namespace tourlab::solvers
