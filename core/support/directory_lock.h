#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

#include "core/support/error.h"

namespace tourlab {

/// Another process holds the lock of a directory, or has taken it over from this process.
class DirectoryLockedError : public InputError {
 public:
  using InputError::InputError;
};

/// An exclusive lock on a directory, among the processes of every machine that mounts it.
///
/// `flock` excludes the processes of one machine, and the kernel releases it when the holder is killed. On a
/// network file system it may be local or unsupported, so the holder also keeps a lease: an empty hidden file
/// in the directory, whose modification time it renews periodically. A lease from this machine is valid while
/// the `flock` is held; any other lease expires after `kLeaseTimeout` without renewal.
class DirectoryLock {
 public:
  /// Longer than the 60 seconds for which an NFS client caches file attributes by default.
  static constexpr std::chrono::seconds kLeaseTimeout{90};

  /// Throws DirectoryLockedError if the directory is locked, and InputError if it cannot be opened.
  explicit DirectoryLock(const std::filesystem::path& directory);
  ~DirectoryLock();
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;

  /// Whether any process holds the lock. It writes nothing.
  static bool isHeld(const std::filesystem::path& directory);

  /// Code that tests whether a directory is empty must ignore lease files, and no code may delete them.
  static bool isLeaseFile(const std::filesystem::path& path);

  /// Throws DirectoryLockedError if `path` is in a directory whose lease this process has lost, as happens
  /// when it is suspended for longer than `kLeaseTimeout`. The writers in files.h call it.
  static void checkLeases(const std::filesystem::path& path);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace tourlab
