#include "core/support/staging_directory.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <vector>

#include "core/support/error.h"
#include "core/support/files.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

// The name depends only on the destination, so that a retry finds the directory of a killed process.
fs::path getStagingName(const fs::path& destination) {
  return fmt::format(".staging-{:016x}.partial", std::hash<std::string>()(destination.filename().string()));
}

// Errors name `reportedPath`, since `path` is temporary.
void streamFile(const fs::path& path, const fs::path& reportedPath, const ContentSource& content,
                const ExecutionContext& context) {
  std::ofstream stream;
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  try {
    stream.open(path, std::ios::binary);
    content.write(stream, context);
    stream.close();
  } catch (const std::ios::failure&) {
    throw makeWriteError(reportedPath, {errno, std::generic_category()});
  }
  if (context.stopToken.stop_requested()) throw Cancelled();
}

}  // namespace

StagingDirectory::StagingDirectory(const fs::path& destination)
    : destination_(normalisePath(destination)),
      root_((fs::is_directory(destination_) ? destination_ : destination_.parent_path()) /
            getStagingName(destination_)),
      stagedPath_(root_ / "files") {
  if (fs::exists(destination_) && !fs::is_directory(destination_))
    throw InputError("{}: is not a directory", destination.string());
  std::error_code error;
  fs::create_directories(root_, error);
  if (error) throw InputError("{}: cannot create the directory: {}", destination.string(), error.message());
  try {
    lock_.emplace(root_);
  } catch (const DirectoryLockedError&) {
    throw InputError("{}: another process is writing to this directory", destination.string());
  }
  fs::remove_all(stagedPath_);
  fs::create_directory(stagedPath_);
}

StagingDirectory::~StagingDirectory() {
  std::error_code ignored;
  fs::remove_all(stagedPath_, ignored);
  lock_.reset();
  // Not recursive, because another process may have taken the lock already.
  fs::remove(root_, ignored);
}

bool StagingDirectory::isEmptyDestination(const fs::path& path) {
  return fs::is_directory(path) &&
         std::all_of(fs::directory_iterator(path), fs::directory_iterator(), [&](const fs::path& entry) {
           return entry.filename() == getStagingName(normalisePath(path));
         });
}

void StagingDirectory::write(const std::string& name, const ContentSource& content,
                             const ExecutionContext& context) const {
  streamFile(stagedPath_ / name, destination_ / name, content, context);
}

void StagingDirectory::commit(std::span<const std::string> obsoleteNames,
                              const std::string& manifestName) const {
  if (!fs::exists(destination_)) {
    fs::rename(stagedPath_, destination_);
    return;
  }
  std::vector<fs::path> names;
  for (const fs::path& file : fs::directory_iterator(stagedPath_)) {
    if (const fs::path target = destination_ / file.filename(); fs::is_directory(target))
      throw InputError("{}: is a directory, so a file cannot replace it", target.string());
    names.insert(file.filename() == manifestName ? names.begin() : names.end(), file.filename());
  }
  // Iterating over the entries, rather than over the names, confines the deletion to the destination.
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(destination_), {})) {
    if (fs::is_regular_file(file) && std::ranges::count(obsoleteNames, file.filename().string()) > 0)
      fs::remove(file);
  }
  for (const fs::path& name : names) fs::rename(stagedPath_ / name, destination_ / name);
}

void streamFileAtomically(const fs::path& path, const ContentSource& content,
                          const ExecutionContext& context) {
  const fs::path partialPath = makePartialPath(path.parent_path());
  try {
    streamFile(partialPath, path, content, context);
    syncFile(partialPath, path);
    std::error_code error;
    fs::rename(partialPath, path, error);
    if (error) throw makeWriteError(path, error);
  } catch (...) {
    std::error_code ignored;
    fs::remove(partialPath, ignored);
    throw;
  }
}

}  // namespace tourlab
