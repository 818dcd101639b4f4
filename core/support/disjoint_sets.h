#pragma once

#include <numeric>
#include <vector>

namespace tourlab {

/// Union-find over 0..size-1.
class DisjointSets {
 public:
  explicit DisjointSets(int size) : parent_(size) { std::iota(parent_.begin(), parent_.end(), 0); }

  int findRoot(int item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }

  /// Returns false if `a` and `b` were already in one set.
  bool mergeSets(int a, int b) {
    a = findRoot(a);
    b = findRoot(b);
    parent_[a] = b;
    return a != b;
  }

  /// Every set's members, in ascending order.
  std::vector<std::vector<int>> listSets() {
    std::vector<std::vector<int>> result(parent_.size());
    for (int item = 0; item < std::ssize(parent_); ++item) result[findRoot(item)].push_back(item);
    std::erase_if(result, [](const auto& group) { return group.empty(); });
    return result;
  }

 private:
  std::vector<int> parent_;
};

}  // namespace tourlab
