#pragma once

#include <array>
#include <deque>

#include "core/solvers/array_tour.h"
#include "core/solvers/candidates.h"
#include "core/solvers/fixed_edges.h"

namespace tourlab::solvers {

/// Lin and Kernighan's variable-depth search (1973). A chain starts with a 2-opt move, or an Or-opt move
/// of a segment of any length, and continues with 2-opt moves.
///
/// A chain is evaluated without modifying the tour: the open path is a short list of tour segments. Nearly
/// all chains fail, and the cost of a failed chain is thus independent of the number of cities.
class LinKernighan {
 public:
  LinKernighan(const Instance& instance, const CandidateLists& candidates, const FixedEdges& fixedEdges,
               ArrayTour& tour);

  double getDistance(int a, int b) const {
    return distanceMatrix_.empty() ? instance_.getDistance(a, b)
                                   : distanceMatrix_[static_cast<std::size_t>(a) * instance_.cityCount + b];
  }

  /// Queues `city` as a starting point of chains.
  void activateCity(int city);

  /// Applies improving chains until no active city is left or the deadline passes. Returns the gain.
  double optimiseTour(const Deadline& deadline);

 private:
  static constexpr int kMaxDepth = 30;

  /// Tour positions counted from the first free end, travelled from `first` to `last`.
  struct Segment {
    int first, last;
    bool containsOffset(int offset) const { return std::int64_t{offset - first} * (offset - last) <= 0; }
  };
  /// From the free end to the anchor.
  struct Path {
    std::array<Segment, kMaxDepth + 3> segments;
    int segmentCount;
  };

  int getOffset(int city) const;
  int getCityAtOffset(int offset) const { return tour_.getCityAt(origin_ + direction_ * offset); }

  bool improveFromCity(int anchor, int direction);
  /// `gain` is the removed length minus the added length, without the edge that closes the path.
  void extendChain(int depth, int freeEnd, double gain);
  void startWithOrMove(int freeEnd, double gain);
  /// Records the current chain if closing it gives the best gain so far, and then extends it.
  void closeAndExtend(int depth, int freeEnd, double gain);

  const Instance& instance_;
  const CandidateLists& candidates_;
  const FixedEdges& fixedEdges_;
  ArrayTour& tour_;
  std::vector<double> distanceMatrix_;  // all distances, for small instances only
  double minGain_;
  std::deque<int> activeQueue_;
  std::vector<char> isActive_;

  // The state of the current chain.
  int anchor_ = 0;
  int origin_ = 0;
  int direction_ = 1;
  std::array<Path, kMaxDepth + 1> paths_{};
  std::vector<TwoOptMove> moves_;
  std::size_t bestMoveCount_ = 0;
  double bestGain_ = 0;
};

}  // namespace tourlab::solvers
