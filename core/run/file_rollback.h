#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>
#include <vector>

namespace tourlab {

/// Restores files on destruction, in reverse order, unless `commit` was called. Backups are made in advance,
/// so restoring needs no free disk space. A killed process leaves them behind as partial files (see
/// `isPartialFile`). The caller must hold the directory's lock.
class FileRollback {
 public:
  FileRollback() = default;
  ~FileRollback();
  FileRollback(const FileRollback&) = delete;
  FileRollback& operator=(const FileRollback&) = delete;

  /// Call it before creating or replacing `path`. Only the first call for a path has an effect.
  void backUpFile(const std::filesystem::path& path);
  /// Call it before changing `path` from `offset` on. It keeps that part in memory.
  void backUpTail(const std::filesystem::path& path, std::uintmax_t offset);
  /// Creates the directory if it is missing. Rolling back removes it only if it is empty.
  void makeDirectory(const std::filesystem::path& path);
  /// Deletes a file or a directory reversibly, if it exists.
  void removePath(const std::filesystem::path& path);

  /// Deletes the backups. Later changes are not recorded.
  void commit();
  bool isCommitted() const { return isCommitted_; }

 private:
  void addBackup(const std::filesystem::path& path, const std::filesystem::path& backup);

  std::vector<std::function<void()>> undoActions_;
  std::vector<std::filesystem::path> backups_;
  std::set<std::filesystem::path> recordedPaths_;
  bool isCommitted_ = false;
};

}  // namespace tourlab
