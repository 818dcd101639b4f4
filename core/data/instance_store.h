#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include "core/config/config.h"

namespace tourlab {

/// A hash of a file's bytes, or of the names and bytes of a directory's files.
std::string computeDataHash(const std::filesystem::path& path);

/// Throws InputError, naming the path, if `source` has a hash and its content now has another.
void checkDataHash(const DataSource& source);

/// Whether a policy can read `instance`, and has a decision to make on it.
bool isTrainable(const Instance& instance);

/// The trainable instances of a file or a directory, scaled into the unit square. A city takes 8 bytes, and 4
/// more if its instance has a tour.
class InstanceStore {
 public:
  /// Returns the content of `source`, which runs in one process share. Throws InputError as `readSuite` and
  /// `checkDataHash` do, or if no instance is trainable. It is thread-safe.
  static std::shared_ptr<const InstanceStore> load(const DataSource& source);

  /// Reads the files again; prefer `load`.
  explicit InstanceStore(const DataSource& source);

  const std::string& getHash() const { return hash_; }
  int getInstanceCount() const { return static_cast<int>(entries_.size()); }
  int getCityCount(int index) const { return entries_[index].cityCount; }

  /// Returns at most `maxCityCount` random cities of instance `index`, in random order and under a random
  /// symmetry of the square. It has a `suppliedTour` only if it is the whole instance.
  Instance sampleInstance(int index, int maxCityCount, Random random) const;
  /// Returns instance `index` unchanged if it has at most `maxCityCount` cities, and otherwise a sample.
  Instance getInstance(int index, int maxCityCount, Random random) const;

  /// The instance indices in a pseudo-random order that depends only on their number.
  const std::vector<int>& getShuffledIndices() const { return shuffledIndices_; }
  /// Returns the indices of `getShuffledIndices` that follow the first `skippedCount`, by descending city
  /// count.
  const std::vector<int>& getIndicesBySize(int skippedCount) const;

 private:
  struct Entry {
    std::size_t firstPosition = 0;
    std::optional<std::size_t> firstTourCity = {};
    int cityCount = 0;
  };

  void addInstance(const Instance& instance);
  Instance selectCities(const Entry& entry, std::span<const int> cities, int symmetry) const;

  std::string hash_;
  std::vector<Entry> entries_;
  std::vector<std::array<float, 2>> positions_;
  std::vector<int> tourCities_;
  std::vector<int> shuffledIndices_;
  mutable std::mutex mutex_;
  mutable std::map<int, std::vector<int>> indicesBySize_;
};

}  // namespace tourlab
