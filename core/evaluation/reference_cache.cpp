#include "core/evaluation/reference_cache.h"

#include <fmt/format.h>

#include <cstdlib>

#include "core/formats/length_table.h"
#include "core/support/files.h"

namespace tourlab {
namespace {

// Increment it when `lk` changes, so that cached lengths always equal recomputed ones.
constexpr std::uint64_t kSolverRevision = 1;
constexpr double kSaveIntervalSeconds = 20;

std::filesystem::path getCachePath(std::span<const Instance> instances, ReferenceSolver solver) {
  std::uint64_t hash = mixHash(kSolverRevision, static_cast<std::uint64_t>(solver));
  for (const Instance& instance : instances) hash = mixHash(hash, instance.computeHash());
  return getCacheDirectory() / "references" / fmt::format("{:016x}.csv", hash);
}

LengthRows readCachedRows(const std::filesystem::path& path) {
  try {
    return parseLengthRows(readFile(path));
  } catch (const std::runtime_error&) {
    return {};
  }
}

}  // namespace

std::filesystem::path getCacheDirectory() {
  // NOLINTBEGIN(concurrency-mt-unsafe): no thread sets environment variables
  const char* cacheHome = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  // NOLINTEND(concurrency-mt-unsafe)
  if (cacheHome != nullptr && *cacheHome != '\0') return std::filesystem::path(cacheHome) / "tourlab";
  return std::filesystem::path(home != nullptr ? home : ".") / ".cache" / "tourlab";
}

ReferenceCache::ReferenceCache(std::span<const Instance> instances, ReferenceSolver solver)
    : path_(getCachePath(instances, solver)), lengths_(instances.size()) {
  for (const auto& [index, row] : readCachedRows(path_)) {
    if (index < std::ssize(lengths_)) lengths_[index] = row.length;
  }
}

ReferenceCache::~ReferenceCache() {
  if (hasUnsavedLengths_) saveLengths();
}

std::optional<double> ReferenceCache::findLength(std::size_t index) const {
  const std::scoped_lock lock(mutex_);
  return lengths_[index];
}

void ReferenceCache::addLength(std::size_t index, double length) {
  const std::scoped_lock lock(mutex_);
  lengths_[index] = length;
  hasUnsavedLengths_ = true;
  if (sinceSave_.getElapsedSeconds() >= kSaveIntervalSeconds) saveLengths();
}

void ReferenceCache::saveLengths() noexcept {
  sinceSave_ = {};
  try {
    std::string csv = "instance,length\n";
    for (std::size_t i = 0; i < lengths_.size(); ++i) {
      if (lengths_[i]) csv += fmt::format("{},{}\n", i, *lengths_[i]);
    }
    std::filesystem::create_directories(path_.parent_path());
    writeFileAtomically(path_, csv);
    hasUnsavedLengths_ = false;
  } catch (const std::exception&) {
    hasUnsavedLengths_ = true;
  }
}

}  // namespace tourlab
