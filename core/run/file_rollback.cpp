#include "core/run/file_rollback.h"

#include <fmt/format.h>

#include <exception>

#include "core/support/files.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

fs::path getBackupPath(const fs::path& path) {
  return path.parent_path() / fmt::format(".{}.partial", path.filename().string());
}

}  // namespace

FileRollback::~FileRollback() {
  for (; !undoActions_.empty(); undoActions_.pop_back()) {
    try {
      undoActions_.back()();
    } catch (const std::exception&) {
      // An earlier state is consistent only if every later change is undone, so stop as a kill would.
      return;
    }
  }
}

void FileRollback::addBackup(const fs::path& path, const fs::path& backup) {
  backups_.push_back(backup);
  undoActions_.emplace_back([path, backup] {
    if (fs::is_directory(fs::symlink_status(backup)) || fs::is_directory(path)) fs::remove_all(path);
    fs::rename(backup, path);
  });
}

void FileRollback::backUpFile(const fs::path& path) {
  if (isCommitted_ || !recordedPaths_.insert(path).second) return;
  if (!fs::exists(path)) {
    undoActions_.emplace_back([path] { fs::remove(path); });
    return;
  }
  writeFileAtomically(getBackupPath(path), readFile(path));
  addBackup(path, getBackupPath(path));
}

void FileRollback::backUpTail(const fs::path& path, std::uintmax_t offset) {
  if (!fs::exists(path)) {
    backUpFile(path);
    return;
  }
  undoActions_.emplace_back([path, offset, tail = readFilePart(path, offset, fs::file_size(path) - offset)] {
    fs::resize_file(path, offset);
    appendToFile(path, tail);
  });
}

void FileRollback::makeDirectory(const fs::path& path) {
  if (fs::is_directory(path)) return;
  createDirectories(path);
  undoActions_.emplace_back([path] {
    if (fs::is_empty(path)) fs::remove(path);
  });
}

void FileRollback::removePath(const fs::path& path) {
  if (!isCommitted_ && fs::exists(fs::symlink_status(path)) && recordedPaths_.insert(path).second) {
    fs::remove_all(getBackupPath(path));  // from a killed process
    fs::rename(path, getBackupPath(path));
    addBackup(path, getBackupPath(path));
  } else {
    fs::remove_all(path);
  }
}

void FileRollback::commit() {
  isCommitted_ = true;
  undoActions_.clear();
  for (const fs::path& backup : backups_) fs::remove_all(backup);
  backups_.clear();
}

}  // namespace tourlab
