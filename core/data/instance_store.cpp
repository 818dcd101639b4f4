#include "core/data/instance_store.h"

#include <fmt/format.h>
#include <algorithm>
#include <cstring>
#include <deque>
#include <unordered_set>
#include "core/formats/city_file.h"
#include "core/formats/numpy.h"
#include "core/formats/suite.h"
#include "core/problem/layout.h"
#include "core/support/files.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

std::uint64_t hashBytes(std::uint64_t hash, std::string_view bytes) {
  for (std::size_t offset = 0; offset < bytes.size(); offset += sizeof(hash)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[offset], std::min(sizeof(word), bytes.size() - offset));
    hash = mixHash(hash, word);
  }
  return mixHash(hash, bytes.size());
}

std::string formatHash(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

void requireHash(const DataSource& source, const std::string& actualHash) {
  if (source.hash.empty() || source.hash == actualHash) return;
  throw InputError(
      "{}: has changed since the run was created: its hash was {}, and is now {}; restore it, or fork the "
      "run",
      source.path, source.hash, actualHash);
}

// Changes when a file of `path` does.
std::uint64_t computeRevision(const fs::path& path) {
  std::uint64_t revision = 0;
  for (const fs::path& file : fs::is_directory(path) ? listSuiteFiles(path) : std::vector{path}) {
    std::error_code ignoredError;
    revision = mixHash(mixHash(hashBytes(revision, file.native()), fs::file_size(file, ignoredError)),
                       fs::last_write_time(file, ignoredError).time_since_epoch().count());
  }
  return revision;
}

// The time is linear in `count`, however large `cityCount` is.
std::vector<int> sampleCities(int cityCount, int count, Random& random) {
  constexpr int kMinSparseRatio = 32;
  if (cityCount < kMinSparseRatio * count) {
    std::vector<int> cities = makeIdentityTour(cityCount);
    random.shuffleFront(cities, count);
    cities.resize(count);
    return cities;
  }
  std::vector<int> cities;
  for (std::unordered_set<int> selected; std::ssize(cities) < count;) {
    if (const int city = random.nextIndex(cityCount); selected.insert(city).second) cities.push_back(city);
  }
  return cities;
}

}  // namespace

std::string computeDataHash(const fs::path& path) {
  if (!fs::is_directory(path)) return formatHash(hashBytes(0, readFile(path)));
  std::uint64_t hash = 0;
  for (const fs::path& file : listSuiteFiles(path))
    hash = hashBytes(hashBytes(hash, file.lexically_relative(path).native()), readFile(file));
  return formatHash(hash);
}

void checkDataHash(const DataSource& source) { requireHash(source, computeDataHash(source.path)); }

bool isTrainable(const Instance& instance) {
  return instance.cityCount >= 4 && isDefinedBy2dPoints(instance);
}

std::shared_ptr<const InstanceStore> InstanceStore::load(const DataSource& source) {
  struct CacheEntry {
    std::string path;
    std::uint64_t revision;
    std::shared_ptr<const InstanceStore> store;
  };
  // A run's training and validation data.
  constexpr std::size_t kMinCachedCount = 2;
  static std::mutex mutex;
  static std::deque<CacheEntry> cache;
  const std::scoped_lock lock(mutex);
  // A hash identifies the content, so a training step does not touch the file system.
  const std::uint64_t revision = source.hash.empty() ? computeRevision(source.path) : 0;
  for (const CacheEntry& entry : cache) {
    if (entry.path == source.path &&
        (source.hash.empty() ? entry.revision == revision : entry.store->hash_ == source.hash))
      return entry.store;
  }
  while (cache.size() >= kMinCachedCount && cache.front().store.use_count() == 1) cache.pop_front();
  cache.push_back({source.path, computeRevision(source.path), std::make_shared<const InstanceStore>(source)});
  return cache.back().store;
}

InstanceStore::InstanceStore(const DataSource& source) {
  const fs::path path = source.path;
  const bool isDirectory = fs::is_directory(path);
  std::string bytes = isDirectory ? "" : readFile(path);
  hash_ = isDirectory ? computeDataHash(path) : formatHash(hashBytes(0, bytes));
  requireHash(source, hash_);
  if (isNpy(bytes) || isNpz(bytes)) {
    // An array may have more cities than a Dataset holds.
    prefixErrorsWithSource(source.path, [&] {
      const CoordinateArray array(bytes);
      positions_.reserve(array.getInstanceCount() * array.getCityCount());
      for (std::int64_t i = 0; i < array.getInstanceCount(); ++i) {
        const Instance instance = array.readInstance(i);
        prefixErrorsWithSource(fmt::format("instance {}", i), [&] { checkMagnitudes(instance); });
        addInstance(instance);
      }
    });
  } else {
    bytes = std::string();
    for (const Instance& instance : readSuite({&path, 1}).instances) addInstance(instance);
  }
  if (entries_.empty())
    throw InputError("{}: has no instance with two coordinates for each of at least 4 cities", source.path);
  shuffledIndices_ = makeIdentityTour(getInstanceCount());
  Random(0, RandomStream::Holdout).shuffleFront(shuffledIndices_, getInstanceCount());
}

void InstanceStore::addInstance(const Instance& instance) {
  if (!isTrainable(instance)) return;
  entries_.push_back({positions_.size(),
                      instance.suppliedTour.empty() ? std::nullopt : std::optional(tourCities_.size()),
                      instance.cityCount});
  for (const Point& point : computeUnitSquareLayout(instance))
    positions_.push_back({static_cast<float>(point.x), static_cast<float>(point.y)});
  tourCities_.insert(tourCities_.end(), instance.suppliedTour.begin(), instance.suppliedTour.end());
}

const std::vector<int>& InstanceStore::getIndicesBySize(int skippedCount) const {
  const std::scoped_lock lock(mutex_);
  std::vector<int>& indices = indicesBySize_[skippedCount];
  if (indices.empty()) {
    indices.assign(shuffledIndices_.begin() + skippedCount, shuffledIndices_.end());
    std::ranges::stable_sort(indices, std::greater(), [&](int index) { return getCityCount(index); });
  }
  return indices;
}

Instance InstanceStore::selectCities(const Entry& entry, std::span<const int> cities, int symmetry) const {
  std::vector<Point> points;
  points.reserve(cities.size());
  for (const int city : cities) {
    auto [x, y] = positions_[entry.firstPosition + city];
    if ((symmetry & 4) != 0) std::swap(x, y);
    points.push_back({(symmetry & 1) != 0 ? 1.0 - x : x, (symmetry & 2) != 0 ? 1.0 - y : y});
  }
  Instance instance = Instance::fromPoints(std::move(points));
  if (!entry.firstTourCity || instance.cityCount < entry.cityCount) return instance;
  std::vector<int> newIndexByCity(cities.size());
  for (int i = 0; i < instance.cityCount; ++i) newIndexByCity[cities[i]] = i;
  for (const int city : std::span(tourCities_).subspan(*entry.firstTourCity, cities.size()))
    instance.suppliedTour.push_back(newIndexByCity[city]);
  return instance;
}

Instance InstanceStore::sampleInstance(int index, int maxCityCount, Random random) const {
  const Entry& entry = entries_[index];
  const std::vector<int> cities =
      sampleCities(entry.cityCount, std::min(entry.cityCount, maxCityCount), random);
  return selectCities(entry, cities, random.nextIndex(8));
}

Instance InstanceStore::getInstance(int index, int maxCityCount, Random random) const {
  return getCityCount(index) > maxCityCount
             ? sampleInstance(index, maxCityCount, random)
             : selectCities(entries_[index], makeIdentityTour(getCityCount(index)), 0);
}

}  // namespace tourlab
