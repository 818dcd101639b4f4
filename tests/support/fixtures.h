#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/config/presets.h"

namespace tourlab::testing {

/// A new, empty directory that the destructor deletes.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const std::filesystem::path& getPath() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::filesystem::path getSourceDirectory();
/// The path of the built `tourlab`.
std::string getProgramPath();

/// The public test files beside the checkout, which may be absent.
std::filesystem::path getSharedDataDirectory();

/// A model that trains in milliseconds, on two threads, with `changes` applied last.
Config makeTinyConfig(const Settings& changes = {});

/// Calls `visit` with every tour that starts at city 0.
void forEachTour(int cityCount, const std::function<void(const Tour&)>& visit);
/// The length of the shortest tour that uses the fixed edges, by enumerating all tours.
double computeBruteForceOptimum(const Instance& instance);

/// The message of the InputError that `action` throws; empty if it throws none.
std::string captureInputError(const std::function<void()>& action);

/// Splits at commas and line ends, keeping quoted commas.
std::vector<std::vector<std::string>> parseCsvRows(std::string_view text);

}  // namespace tourlab::testing
