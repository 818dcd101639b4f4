#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "core/run/file_rollback.h"
#include "core/support/directory_lock.h"
#include "core/support/parallel.h"
#include "core/sweep/sweep_directory.h"

namespace tourlab {

/// The transaction with which every command starts to change a sweep. It locks the directory, verifies that
/// no Slurm job or other process is using it, and validates it. Unless `commit` is called, destruction
/// restores every file. The lock is held until destruction.
class SweepUpdate {
 public:
  enum class IfExists : std::uint8_t { Reject, Replace };

  /// Creates a sweep. `IfExists::Replace` replaces the files of an existing sweep and keeps any other files.
  /// A non-empty directory that is not a sweep is always rejected with InputError.
  SweepUpdate(const std::filesystem::path& path, const SweepSpec& spec, IfExists ifExists);

  /// Resumes `sweep` with `extendedSpec`, which may add seeds or axis values. Failures other than divergence,
  /// such as a full disk, are cleared so that those runs are retried.
  SweepUpdate(const SweepDirectory& sweep, const SweepSpec& extendedSpec,
              const ExecutionContext& context = {});

  const SweepDirectory& getSweep() const { return *sweep_; }

  /// Writes a file in the sweep directory as part of the transaction, creating its parent directory.
  void writeFile(const std::filesystem::path& path, std::string_view content);

  void commit();

 private:
  void clearFailures();

  // Members are destroyed in reverse order: the files are restored under the lock, and a new directory is
  // removed after the lock's lease file.
  FileRollback directoryRollback_;
  std::optional<DirectoryLock> lock_;
  FileRollback fileRollback_;
  std::optional<SweepDirectory> sweep_;
};

}  // namespace tourlab
