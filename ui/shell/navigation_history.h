#pragma once

#include <vector>

#include "ui/widgets/page.h"

namespace tourlab::ui {

struct Location {
  PageId page = PageId::Start;
  PageState state = {};

  bool operator==(const Location&) const = default;
};

/// The locations before and after the current one, as in a web browser.
class NavigationHistory {
 public:
  /// Call it before leaving `current` for a new location.
  void recordLocation(const Location& current) {
    constexpr std::size_t kMaxLocationCount = 100;
    if (earlier_.empty() || earlier_.back() != current) earlier_.push_back(current);
    if (earlier_.size() > kMaxLocationCount) earlier_.erase(earlier_.begin());
    later_.clear();
  }

  bool canGoBack() const { return !earlier_.empty(); }
  bool canGoForward() const { return !later_.empty(); }
  /// Each returns the location to show, and must be possible.
  Location goBack(const Location& current) { return transferLocation(earlier_, later_, current); }
  Location goForward(const Location& current) { return transferLocation(later_, earlier_, current); }

 private:
  static Location transferLocation(std::vector<Location>& source, std::vector<Location>& destination,
                                   const Location& current) {
    Location target = std::move(source.back());
    source.pop_back();
    destination.push_back(current);
    return target;
  }

  std::vector<Location> earlier_;
  std::vector<Location> later_;
};

}  // namespace tourlab::ui
