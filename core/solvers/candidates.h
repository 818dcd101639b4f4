#pragma once

#include <span>
#include <vector>

#include "core/solvers/deadline.h"

namespace tourlab::solvers {

struct Candidate {
  double distance;
  int city;
  auto operator<=>(const Candidate&) const = default;
};

/// The candidate list of each city, sorted by distance: its nearest neighbours and, in two dimensions, its
/// Delaunay neighbours, which connect the clusters.
class CandidateLists {
 public:
  CandidateLists(const Instance& instance, const Deadline& deadline);

  std::span<const Candidate> getCandidates(int city) const {
    return {entries_.data() + offsets_[city], entries_.data() + offsets_[city + 1]};
  }

 private:
  std::vector<Candidate> entries_;
  std::vector<std::size_t> offsets_;
};

}  // namespace tourlab::solvers
