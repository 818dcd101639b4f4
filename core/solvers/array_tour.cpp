#include "core/solvers/array_tour.h"

#include <algorithm>

namespace tourlab::solvers {

ArrayTour::ArrayTour(Tour tour)
    : cities_(std::move(tour)), cityCount_(static_cast<int>(cities_.size())), positions_(cityCount_) {
  for (int i = 0; i < cityCount_; ++i) positions_[cities_[i]] = i;
}

void ArrayTour::applyMove(const TwoOptMove& move) {
  const bool isForward = getNextCity(move.a) == move.b;
  const int first = positions_[isForward ? move.b : move.c];
  const int last = positions_[isForward ? move.c : move.b];
  const int length = (last - first + cityCount_) % cityCount_ + 1;
  // Reversing the complementary segment gives the same cycle, so the shorter one is reversed.
  undoLog_.push_back(2 * length <= cityCount_ ? Segment{first, length}
                                              : Segment{(last + 1) % cityCount_, cityCount_ - length});
  reverseSegment(undoLog_.back());
}

void ArrayTour::rollBackMoves() {
  for (; !undoLog_.empty(); undoLog_.pop_back()) reverseSegment(undoLog_.back());
}

void ArrayTour::reverseSegment(Segment segment) {
  int* cities = cities_.data();
  int* positions = positions_.data();
  int left = segment.first;
  int right = (segment.first + segment.length - 1) % cityCount_;
  for (int swapCount = segment.length / 2; swapCount > 0;) {
    const int swapsBeforeWrap = std::min({swapCount, cityCount_ - left, right + 1});
    for (int i = 0; i < swapsBeforeWrap; ++i, ++left, --right) {
      const int a = cities[left];
      const int b = cities[right];
      cities[left] = b;
      cities[right] = a;
      positions[b] = left;
      positions[a] = right;
    }
    swapCount -= swapsBeforeWrap;
    if (left == cityCount_) left = 0;
    if (right < 0) right = cityCount_ - 1;
  }
}

}  // namespace tourlab::solvers
