#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace tourlab {

/// The size limit of an input file, and of any array decompressed from one.
inline constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{2} << 30;

/// Throws InputError, naming the file, if it is missing, unreadable or too large.
std::string readFile(const std::filesystem::path& path);

/// Reads at most `byteCount` from `offset`; empty past the end. Throws InputError as `readFile` does.
std::string readFilePart(const std::filesystem::path& path, std::uintmax_t offset, std::size_t byteCount);

/// Readers see either the old content or the new, even if the process is killed or the disk is full.
void writeFileAtomically(const std::filesystem::path& path, std::string_view content);

void appendToFile(const std::filesystem::path& path, std::string_view content);

/// Flushes the file to disk. Throws std::runtime_error on failure, naming `reportedPath` if it is not empty.
void syncFile(const std::filesystem::path& path, const std::filesystem::path& reportedPath = {});

std::runtime_error makeWriteError(const std::filesystem::path& path, std::error_code error);

/// A new hidden path in `directory`, for content that is renamed once it is complete.
std::filesystem::path makePartialPath(const std::filesystem::path& directory);

/// Whether `path` comes from `makePartialPath`. A killed process leaves such files behind.
bool isPartialFile(const std::filesystem::path& path);

/// Absolute, with no dot components or trailing slash, so that equivalent spellings compare equal.
std::filesystem::path normalisePath(const std::filesystem::path& path);

/// Also creates missing parents. Throws InputError, naming the path, on failure.
void createDirectories(const std::filesystem::path& path);

}  // namespace tourlab
