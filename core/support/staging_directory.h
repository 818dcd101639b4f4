#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "core/support/content_source.h"
#include "core/support/directory_lock.h"

namespace tourlab {

/// Collects files in a hidden directory, and moves them to the destination only when all are written. The
/// destructor deletes the hidden directory. If a process is killed, the next one to stage files for the same
/// destination deletes what it left.
class StagingDirectory {
 public:
  /// Throws InputError if `destination` is a file or cannot be created, or if another process is staging
  /// files for it.
  explicit StagingDirectory(const std::filesystem::path& destination);
  ~StagingDirectory();
  StagingDirectory(const StagingDirectory&) = delete;
  StagingDirectory& operator=(const StagingDirectory&) = delete;

  /// Whether `path` is a directory that holds nothing but the staged files of a killed process.
  static bool isEmptyDestination(const std::filesystem::path& path);

  /// Thread-safe. Throws Cancelled if a stop is requested.
  void write(const std::string& name, const ContentSource& content, const ExecutionContext& context) const;

  /// Deletes the destination's files that `obsoleteNames` lists, and then moves the staged files there,
  /// replacing files of the same names. All other files stay. `manifestName`, a staged file that lists the
  /// others, moves first, so that an interrupted commit leaves no file that the manifest does not list.
  /// Throws InputError, before any change, if a directory has the name of a staged file.
  void commit(std::span<const std::string> obsoleteNames, const std::string& manifestName = {}) const;

 private:
  std::filesystem::path destination_;
  std::filesystem::path root_;  // holds the lock's lease and `stagedPath_`
  std::filesystem::path stagedPath_;
  std::optional<DirectoryLock> lock_;
};

/// Like `writeFileAtomically`, for streamed content. Throws Cancelled if a stop is requested.
void streamFileAtomically(const std::filesystem::path& path, const ContentSource& content,
                          const ExecutionContext& context);

}  // namespace tourlab
