#include "core/support/files.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "core/support/directory_lock.h"
#include "core/support/error.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

struct FileCloser {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

std::error_code getLastError() { return {errno, std::generic_category()}; }

bool writeAndFlush(const File& file, std::string_view content) {
  return file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
         std::fflush(file.get()) == 0;
}

}  // namespace

std::string readFile(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw InputError("{}: cannot open: {}", path.string(), getLastError().message());
  const auto checkFileSize = [&](std::uintmax_t bytes) {
    if (bytes > kMaxFileBytes) {
      throw InputError("{}: is larger than the limit of {} GiB", path.string(), kMaxFileBytes >> 30);
    }
  };
  std::string content;
  if (fs::is_regular_file(path)) {
    checkFileSize(fs::file_size(path));
    content.reserve(fs::file_size(path));
  }
  std::array<char, 1 << 16> buffer{};
  while (std::feof(file.get()) == 0) {
    const std::size_t byteCount = std::fread(buffer.data(), 1, buffer.size(), file.get());
    if (std::ferror(file.get()) != 0)
      throw InputError("{}: cannot read: {}", path.string(), getLastError().message());
    checkFileSize(content.size() + byteCount);
    content.append(buffer.data(), byteCount);
  }
  return content;
}

std::string readFilePart(const fs::path& path, std::uintmax_t offset, std::size_t byteCount) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file || fseeko(file.get(), static_cast<off_t>(offset), SEEK_SET) != 0)
    throw InputError("{}: cannot open: {}", path.string(), getLastError().message());
  std::string content(byteCount, '\0');
  content.resize(std::fread(content.data(), 1, byteCount, file.get()));
  return content;
}

// A random name, because a process ID is not unique among the machines that share a directory.
fs::path makePartialPath(const fs::path& directory) {
  return directory / fmt::format(".{:08x}.partial", std::random_device()());
}

bool isPartialFile(const fs::path& path) {
  return path.extension() == ".partial" && path.filename().string().starts_with('.');
}

fs::path normalisePath(const fs::path& path) {
  return (fs::absolute(path) / "").lexically_normal().parent_path();
}

std::runtime_error makeWriteError(const fs::path& path, std::error_code error) {
  return std::runtime_error(fmt::format("{}: cannot write: {}", path.string(), error.message()));
}

void writeFileAtomically(const fs::path& path, std::string_view content) {
  DirectoryLock::checkLeases(path);
  const fs::path partialPath = makePartialPath(path.parent_path());
  const File file(std::fopen(partialPath.c_str(), "wb"));
  if (writeAndFlush(file, content) && fsync(fileno(file.get())) == 0 &&
      std::rename(partialPath.c_str(), path.c_str()) == 0) {
    return;
  }
  const std::error_code error = getLastError();
  unlink(partialPath.c_str());
  throw makeWriteError(path, error);
}

void createDirectories(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw InputError("{}: cannot create the directory: {}", path.string(), error.message());
}

void syncFile(const fs::path& path, const fs::path& reportedPath) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file || fsync(fileno(file.get())) != 0)
    throw makeWriteError(reportedPath.empty() ? path : reportedPath, getLastError());
}

void appendToFile(const fs::path& path, std::string_view content) {
  DirectoryLock::checkLeases(path);
  const File file(std::fopen(path.c_str(), "ab"));
  if (!writeAndFlush(file, content)) throw makeWriteError(path, getLastError());
}

}  // namespace tourlab
