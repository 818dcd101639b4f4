#include "core/formats/suite.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include "core/formats/tour_file.h"
#include "core/problem/generators.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

struct SuiteFile {
  fs::path path;
  bool isListed = false;  // found in a directory, rather than named by the user
  Dataset dataset = {};
};

fs::path removeGzipExtension(const fs::path& file) {
  return toLowerCase(file.extension().string()) == ".gz" ? file.stem() : file.filename();
}

bool hasTourExtension(const fs::path& file) {
  const std::string extension = toLowerCase(removeGzipExtension(file).extension().string());
  return extension == ".tour" || extension == ".sol";
}

// A benchmark's table of optima has two numeric columns, so it would be read as cities.
bool isDocumentation(const fs::path& file) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"readme", "license", "licence", "optima", "optimum", "solutions", "bestsolutions", "results"});
  return std::ranges::count(kNames, toLowerCase(getInstanceName(file))) > 0;
}

// --coordinates applies only to the files of a suite whose format does not define them.
Dataset readSuiteFile(const SuiteFile& file, const ReadOptions& options, bool isOnlyFile) {
  try {
    return readDataset(file.path, options);
  } catch (const UnusedReadOptionsError&) {
    if (isOnlyFile) throw;
    return readDataset(file.path);
  }
}

void loadSuiteFile(SuiteFile& file, const ReadOptions& options, bool isOnlyFile) {
  try {
    file.dataset = readSuiteFile(file, options, isOnlyFile);
    for (std::string& warning : file.dataset.warnings)
      warning = fmt::format("{}: {}", file.path.string(), warning);
  } catch (const InputError& error) {
    if (!file.isListed) throw;
    file.dataset.warnings = {fmt::format("skipped {}", error.what())};
  }
}

// `instanceFiles` has the file of each instance. A tour in another directory applies only to an instance
// whose name is unique.
void attachTours(Dataset& suite, std::span<const SuiteFile* const> instanceFiles,
                 std::span<const fs::path> tourFiles) {
  struct NameMatches {
    std::map<fs::path, fs::path> tourFileByDirectory;
    int instanceCount = 0;
  };
  std::map<std::string, NameMatches> matchesByName;
  for (const fs::path& file : tourFiles)
    matchesByName[getInstanceName(file)].tourFileByDirectory.emplace(file.parent_path(), file);
  for (const Instance& instance : suite.instances) {
    if (matchesByName.contains(instance.sourceName)) ++matchesByName[instance.sourceName].instanceCount;
  }
  for (Instance& instance : suite.instances) {
    if (!matchesByName.contains(instance.sourceName)) continue;
    const auto& [tourFileByDirectory, instanceCount] = matchesByName.at(instance.sourceName);
    auto found = tourFileByDirectory.find(instanceFiles[instance.sourceIndex]->path.parent_path());
    if (found == tourFileByDirectory.end() && instanceCount == 1) found = tourFileByDirectory.begin();
    if (found == tourFileByDirectory.end()) continue;
    try {
      instance.suppliedTour = readTour(found->second, instance);
    } catch (const InputError& error) {
      suite.warnings.push_back(fmt::format("skipped {}", error.what()));
    }
  }
}

}  // namespace

std::vector<fs::path> listSuiteFiles(const fs::path& directory) {
  constexpr std::size_t kMaxFileCount = 200'000;
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory()) {
      files.push_back(entry->path());
    }
    if (files.size() > kMaxFileCount)
      throw InputError("{}: has more than {} files", directory.string(), kMaxFileCount);
  }
  if (error) throw InputError("{}: cannot list the directory: {}", directory.string(), error.message());
  std::ranges::sort(
      files, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

std::string getInstanceName(const fs::path& file) {
  const fs::path stem = removeGzipExtension(file).stem();
  return (toLowerCase(stem.extension().string()) == ".opt" ? stem.stem() : stem).string();
}

Dataset readSuite(std::span<const fs::path> paths, const ReadOptions& options,
                  const ExecutionContext& context) {
  std::vector<SuiteFile> files;
  std::vector<fs::path> tourFiles;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) {
      files.push_back({path});
      continue;
    }
    for (const fs::path& file : listSuiteFiles(path)) {
      if (hasTourExtension(file)) {
        tourFiles.push_back(file);
      } else if (!isDocumentation(file)) {
        files.push_back({file, true});
      }
    }
  }
  const bool isOnlyFile = files.size() == 1 && !files.front().isListed;
  std::atomic<std::int64_t> instanceCount = 0;
  std::atomic<std::int64_t> cityCount = 0;
  forEachInParallel(files.size(), context, [&](std::size_t i) {
    loadSuiteFile(files[i], options, isOnlyFile);
    for (const Instance& instance : files[i].dataset.instances)
      checkSetSize(++instanceCount, cityCount += instance.cityCount);
  });
  if (isOnlyFile) return std::move(files.front().dataset);

  Dataset suite{paths.size() == 1 ? normalisePath(paths.front()).filename().string()
                                  : fmt::format("{} files", files.size())};
  std::vector<const SuiteFile*> instanceFiles;
  for (SuiteFile& file : files) {
    std::ranges::move(file.dataset.warnings, std::back_inserter(suite.warnings));
    for (Instance& instance : file.dataset.instances) {
      if (instance.sourceName.empty())
        instance.sourceName = fmt::format("{}:{}", file.dataset.name, instance.sourceIndex);
      instance.sourceIndex = static_cast<int>(suite.instances.size());
      suite.instances.push_back(std::move(instance));
      instanceFiles.push_back(&file);
    }
  }
  if (suite.instances.empty())
    throw InputError("{}: has no instances{}{}", paths.front().string(), suite.warnings.empty() ? "" : "; ",
                     suite.warnings.empty() ? "" : suite.warnings.front());
  attachTours(suite, instanceFiles, tourFiles);
  return suite;
}

}  // namespace tourlab
