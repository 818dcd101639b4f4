#pragma once

#include <filesystem>
#include <string>

namespace tourlab {

/// User annotations of a run, stored in labels.json. None affects training, and each may be empty.
struct RunLabels {
  std::string name = {};  ///< shown instead of the directory name
  std::string note = {};
  std::string colour = {};  ///< #rrggbb
  std::string forkedFrom = {};

  /// Empty if the file is missing. A corrupt file must not make the run unreadable, so `note` then holds the
  /// error.
  static RunLabels read(const std::filesystem::path& run);
  /// Needs no lock, so it may be called during training.
  void write(const std::filesystem::path& run) const;
  static std::filesystem::path getFilePath(const std::filesystem::path& run) { return run / "labels.json"; }

  bool operator==(const RunLabels&) const = default;
};

}  // namespace tourlab
