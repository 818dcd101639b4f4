#pragma once

#include <span>
#include <vector>

#include "core/run/run_directory.h"

namespace tourlab {

/// Indices into `runs`, grouped where the runs differ only in their seed.
std::vector<std::vector<std::size_t>> groupBySeed(std::span<const RunDirectory> runs);

/// A row for each setting that differs between the runs: its key, and then its value in each. A value
/// shows its edits, and is empty where the parameter does not apply.
std::vector<std::vector<std::string>> findDifferingSettings(std::span<const RunDirectory> runs);

}  // namespace tourlab
