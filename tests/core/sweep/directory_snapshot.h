#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/support/files.h"

namespace tourlab {

/// The content of every file under `directory`, and an empty string for each subdirectory.
inline std::map<std::string, std::string> readSweepFiles(const std::filesystem::path& directory) {
  std::map<std::string, std::string> contents;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(directory))
    contents[entry.path().lexically_relative(directory)] = entry.is_directory() ? "" : readFile(entry.path());
  return contents;
}

}  // namespace tourlab
