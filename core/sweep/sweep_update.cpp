#include "core/sweep/sweep_update.h"

#include <algorithm>

#include "core/support/directory_lock.h"
#include "core/support/files.h"
#include "core/sweep/slurm_client.h"
#include "core/sweep/spec_file.h"
#include "core/sweep/sweep_validation.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

void requireEmptyDirectory(const fs::path& path) {
  const auto isTemporary = [](const fs::directory_entry& entry) {
    return isPartialFile(entry.path()) || DirectoryLock::isLeaseFile(entry.path());
  };
  if (!fs::exists(path) ||
      (fs::is_directory(path) && std::ranges::all_of(fs::directory_iterator(path), isTemporary)))
    return;
  if (SweepDirectory::isSweep(path))
    throw InputError("{}: already exists; continue it with --resume, or add --overwrite to replace it",
                     path.string());
  throw InputError(
      "{}: already exists and is not a sweep directory, so it is never overwritten; choose another path",
      path.string());
}

// Slurm tasks lock only their runs, not the sweep.
void requireIdleSweep(const fs::path& path) {
  requireNoSlurmJobs(path);
  std::error_code ignored;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(path / SweepDirectory::kRunsDirectory, ignored)) {
    if (DirectoryLock::isHeld(entry.path()))
      throw DirectoryLockedError("{}: another process is training this run", entry.path().string());
  }
}

}  // namespace

SweepUpdate::SweepUpdate(const fs::path& path, const SweepSpec& spec, IfExists ifExists) {
  const bool isReplacing = ifExists == IfExists::Replace && SweepDirectory::isSweep(path);
  if (!isReplacing) requireEmptyDirectory(path);
  directoryRollback_.makeDirectory(path);
  lock_.emplace(path);
  if (isReplacing) {
    requireIdleSweep(path);
    for (const char* name : SweepDirectory::kOutputEntries) fileRollback_.removePath(path / name);
  } else {
    requireEmptyDirectory(path);  // another process may have created a sweep before the lock was taken
  }
  writeFile(SweepDirectory::getSpecPath(path), formatSweepSpec(spec));
  sweep_ = SweepDirectory::openWithoutValidation(path);
}

SweepUpdate::SweepUpdate(const SweepDirectory& sweep, const SweepSpec& extendedSpec,
                         const ExecutionContext& context) {
  const fs::path& path = sweep.getPath();
  lock_.emplace(path);
  sweep_ = SweepDirectory::openWithoutValidation(path);
  if (sweep_->getSpec() != sweep.getSpec())
    throw InputError("{}: was changed by another process; repeat the command",
                     SweepDirectory::getSpecPath(path).string());
  requireIdleSweep(path);
  validateSweep(*sweep_, ValidationPurpose::Train, context);
  if (extendedSpec != sweep.getSpec()) {
    writeFile(SweepDirectory::getSpecPath(path), formatSweepSpec(extendedSpec));
    sweep_ = SweepDirectory::openWithoutValidation(path);
  }
  clearFailures();
}

void SweepUpdate::writeFile(const fs::path& path, std::string_view content) {
  fileRollback_.makeDirectory(path.parent_path());
  fileRollback_.backUpFile(path);
  writeFileAtomically(path, content);
}

void SweepUpdate::commit() {
  directoryRollback_.commit();
  fileRollback_.commit();
}

void SweepUpdate::clearFailures() {
  for (SweepRun& run : sweep_->readSchedule().runs) {
    if (run.scores.errorMessage.empty() || run.scores.endStatus) continue;
    run.scores.errorMessage.clear();
    fileRollback_.backUpFile(sweep_->getScoresPath(run.name));
    sweep_->writeScores(run.name, run.scores);
  }
}

}  // namespace tourlab
