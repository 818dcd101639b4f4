#pragma once

#include <vector>

#include "core/problem/instance.h"

namespace tourlab::solvers {

/// A 2-opt move: b follows a and d follows c, in either direction of travel. It replaces the edges ab and
/// cd with ac and bd.
struct TwoOptMove {
  int a, b, c, d;
};

/// A tour with constant-time lookup of each city's position, and an undo log.
class ArrayTour {
 public:
  explicit ArrayTour(Tour tour);

  const Tour& getCities() const { return cities_; }
  int getCityCount() const { return cityCount_; }
  int getPosition(int city) const { return positions_[city]; }
  /// `position` wraps around, and must be from -size to 2 × size - 1.
  int getCityAt(int position) const {
    return cities_[position < 0             ? position + cityCount_
                   : position >= cityCount_ ? position - cityCount_
                                            : position];
  }
  /// `direction` is 1 or -1.
  int getNextCity(int city, int direction = 1) const { return getCityAt(positions_[city] + direction); }

  void applyMove(const TwoOptMove& move);
  /// `commitMoves` keeps, and `rollBackMoves` undoes, the moves applied since the last call of either.
  void commitMoves() { undoLog_.clear(); }
  void rollBackMoves();

 private:
  struct Segment {
    int first, length;
  };
  void reverseSegment(Segment segment);

  Tour cities_;
  int cityCount_;
  std::vector<int> positions_;
  std::vector<Segment> undoLog_;
};

}  // namespace tourlab::solvers
