#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/read_options.h"
#include "core/problem/instance.h"

namespace tourlab {

/// The content of one input: a single instance or a test set.
struct Dataset {
  std::string name = {};
  std::vector<Instance> instances = {};
  /// Properties of the input that are valid, but that the user may not have intended.
  std::vector<std::string> warnings = {};
};

/// Throws InputError if a coordinate or a distance is not a number within ±kMaxCoordinate.
void checkMagnitudes(const Instance& instance);

/// Detects the format of `bytes` and parses it. Throws InputError naming `source`, the cause and any line or
/// record; the type is AmbiguousCoordinatesError if `options` would resolve it.
Dataset parseDataset(std::string_view bytes, const std::string& source, const ReadOptions& options = {});

Dataset readDataset(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace tourlab
