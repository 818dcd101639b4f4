#include "core/solvers/lin_kernighan.h"

#include <algorithm>
#include <utility>

namespace tourlab::solvers {
namespace {

constexpr int kMaxBreadth = 5;

// The number of alternative moves that a chain evaluates at `depth`.
int getBreadth(int depth) { return depth == 0 ? kMaxBreadth : depth == 1 ? 3 : 1; }

}  // namespace

LinKernighan::LinKernighan(const Instance& instance, const CandidateLists& candidates,
                           const FixedEdges& fixedEdges, ArrayTour& tour)
    : instance_(instance),
      candidates_(candidates),
      fixedEdges_(fixedEdges),
      tour_(tour),
      // Smaller gains are rounding error, and accepting them could cause cycling.
      minGain_(1e-13 * std::abs(computeTourLength(instance, tour.getCities()))),
      isActive_(instance.cityCount) {
  const int n = instance.cityCount;
  if (n > (isGeographic(instance.metric) ? 1500 : 300)) return;
  distanceMatrix_.resize(static_cast<std::size_t>(n) * n);
  for (int a = 0; a < n; ++a) {
    for (int b = 0; b < a; ++b)
      distanceMatrix_[a * n + b] = distanceMatrix_[b * n + a] = instance.getDistance(a, b);
  }
}

void LinKernighan::activateCity(int city) {
  if (std::exchange(isActive_[city], 1) == 0) activeQueue_.push_back(city);
}

double LinKernighan::optimiseTour(const Deadline& deadline) {
  constexpr int kStartsPerCheck = 256;
  double gain = 0;
  for (int startCount = 1;
       !activeQueue_.empty() && (startCount % kStartsPerCheck != 0 || !deadline.hasExpired()); ++startCount) {
    const int city = activeQueue_.front();
    activeQueue_.pop_front();
    isActive_[city] = 0;
    if (improveFromCity(city, 1) || improveFromCity(city, -1)) gain += bestGain_;
  }
  return gain;
}

int LinKernighan::getOffset(int city) const {
  const int offset = direction_ * (tour_.getPosition(city) - origin_);
  return offset < 0 ? offset + tour_.getCityCount() : offset;
}

bool LinKernighan::improveFromCity(int anchor, int direction) {
  const int freeEnd = tour_.getNextCity(anchor, direction);
  if (fixedEdges_.hasEdge(anchor, freeEnd)) return false;
  anchor_ = anchor;
  origin_ = tour_.getPosition(freeEnd);
  direction_ = direction;
  paths_[0].segments[0] = {0, tour_.getCityCount() - 1};
  paths_[0].segmentCount = 1;
  moves_.clear();
  bestMoveCount_ = 0;
  bestGain_ = minGain_;

  extendChain(0, freeEnd, getDistance(anchor, freeEnd));
  if (bestMoveCount_ == 0) startWithOrMove(freeEnd, getDistance(anchor, freeEnd));
  for (const TwoOptMove& move : std::span(moves_).first(bestMoveCount_)) {
    tour_.applyMove(move);
    for (const int city : {move.a, move.b, move.c, move.d}) activateCity(city);
  }
  return bestMoveCount_ > 0;
}

void LinKernighan::closeAndExtend(int depth, int freeEnd, double gain) {
  if (const double closedGain = gain - getDistance(freeEnd, anchor_); closedGain > bestGain_) {
    bestGain_ = closedGain;
    bestMoveCount_ = moves_.size();
  }
  if (depth < kMaxDepth) extendChain(depth, freeEnd, gain);
}

// Adds an edge from the free end to a city on the path, and removes the edge from that city to its
// predecessor, which becomes the free end.
void LinKernighan::extendChain(int depth, int freeEnd, double gain) {
  struct MoveCandidate {
    double gain;
    int joinedCity, freedCity, segmentIndex;
  };
  const Path& path = paths_[depth];
  const int breadth = getBreadth(depth);
  std::array<MoveCandidate, kMaxBreadth + 1> options;  // NOLINT(*-member-init): the first `count` are set
  int count = 0;
  for (const auto& [length, joinedCity] : candidates_.getCandidates(freeEnd)) {
    if (gain - length <= bestGain_) break;
    const int offset = getOffset(joinedCity);
    // A chain never adds an edge that it removed, or removes one that it added.
    if (joinedCity == anchor_ || std::abs(offset - path.segments[0].first) == 1) continue;
    int k = 0;
    while (!path.segments[k].containsOffset(offset)) ++k;
    if (offset == path.segments[k].first) continue;
    const int freedCity = getCityAtOffset(offset > path.segments[k].first ? offset - 1 : offset + 1);
    if (fixedEdges_.hasEdge(joinedCity, freedCity)) continue;
    const MoveCandidate option{gain - length + getDistance(joinedCity, freedCity), joinedCity, freedCity, k};
    int slot = count;
    for (; slot > 0 && options[slot - 1].gain < option.gain; --slot) options[slot] = options[slot - 1];
    options[slot] = option;
    count = std::min(count + 1, breadth);
  }

  for (const MoveCandidate& option : std::span(options).first(count)) {
    const int k = option.segmentIndex;
    Path& next = paths_[depth + 1];
    next.segments[0] = {getOffset(option.freedCity), path.segments[k].first};
    for (int i = 1; i <= k; ++i) next.segments[i] = {path.segments[k - i].last, path.segments[k - i].first};
    next.segments[k + 1] = {getOffset(option.joinedCity), path.segments[k].last};
    for (int i = k + 1; i < path.segmentCount; ++i) next.segments[i + 1] = path.segments[i];
    next.segmentCount = path.segmentCount + 1;

    moves_.push_back({anchor_, freeEnd, option.freedCity, option.joinedCity});
    closeAndExtend(depth + 1, option.freedCity, option.gain);
    if (bestMoveCount_ > 0) return;
    moves_.pop_back();
  }
}

// In Lin and Kernighan's notation: joining t2 to t3 and cutting t3 from the city after it, t4, leaves the
// cycle t2..t3. Joining t4 to a t5 on that cycle, and cutting t5 from a neighbour t6, opens it again.
void LinKernighan::startWithOrMove(int freeEnd, double gain) {
  const int t1 = anchor_;
  const int t2 = freeEnd;
  const int last = tour_.getCityCount() - 1;
  for (const auto& [length23, t3] : candidates_.getCandidates(t2)) {
    if (gain - length23 <= bestGain_) break;
    const int offset3 = getOffset(t3);
    if (offset3 < 2 || offset3 == last) continue;
    const int t4 = getCityAtOffset(offset3 + 1);
    if (fixedEdges_.hasEdge(t3, t4)) continue;
    const double partialGain = gain - length23 + getDistance(t3, t4);
    for (const auto& [length45, t5] : candidates_.getCandidates(t4)) {
      if (partialGain - length45 <= bestGain_) break;
      const int offset5 = getOffset(t5);
      if (offset5 >= offset3) continue;
      for (const int offset6 : {offset5 + 1, offset5 - 1}) {
        if (offset6 < 0 || fixedEdges_.hasEdge(t5, getCityAtOffset(offset6))) continue;
        const int t6 = getCityAtOffset(offset6);
        Path& path = paths_[2];
        path.segments[0] = {offset6, offset6 > offset5 ? offset3 : 0};
        path.segments[1] = {offset6 > offset5 ? 0 : offset3, offset5};
        path.segments[2] = {offset3 + 1, last};
        path.segmentCount = 3;
        if (offset6 > offset5) {
          moves_ = {{t1, t2, t3, t4}, {t1, t3, t6, t5}, {t3, t5, t2, t4}};
        } else {
          moves_ = {{t1, t2, t6, t5}, {t2, t5, t3, t4}};
        }
        closeAndExtend(2, t6, partialGain - length45 + getDistance(t5, t6));
        if (bestMoveCount_ > 0) return;
      }
    }
  }
}

}  // namespace tourlab::solvers
