#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/config/config.h"
#include "core/support/stopwatch.h"

namespace tourlab {

/// `tourlab` under $XDG_CACHE_HOME, or under ~/.cache. Its content may be deleted at any time.
std::filesystem::path getCacheDirectory();

/// One solver's lengths for one set, stored in a file named by the set's hash. It is thread-safe. It saves
/// periodically and on destruction, so an interrupted process keeps its progress. The cache only saves time,
/// so read and write errors are ignored.
class ReferenceCache {
 public:
  ReferenceCache(std::span<const Instance> instances, ReferenceSolver solver);
  ~ReferenceCache();
  ReferenceCache(const ReferenceCache&) = delete;
  ReferenceCache& operator=(const ReferenceCache&) = delete;

  /// `index` is the position in `instances`, which the hash covers.
  std::optional<double> findLength(std::size_t index) const;
  void addLength(std::size_t index, double length);

 private:
  void saveLengths() noexcept;

  std::filesystem::path path_;
  mutable std::mutex mutex_;
  std::vector<std::optional<double>> lengths_;
  bool hasUnsavedLengths_ = false;
  Stopwatch sinceSave_;
};

}  // namespace tourlab
