#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tourlab {

/// The content of a user's file, independent of its compression and text encoding.
class FileContent {
 public:
  /// `bytes` must outlive this object. Throws InputError if it is a corrupt or oversized gzip file.
  explicit FileContent(std::string_view bytes, std::filesystem::path path = {});
  FileContent(const FileContent&) = delete;
  FileContent& operator=(const FileContent&) = delete;

  /// The path without a final `.gz`.
  const std::filesystem::path& getPath() const { return path_; }
  /// The bytes after decompression.
  std::string_view getBytes() const { return bytes_; }
  /// The content as valid UTF-8 without a byte-order mark, converted on the first call. Throws InputError if
  /// the content is not text.
  std::string_view getText() const;

 private:
  std::filesystem::path path_;
  std::string decompressedBytes_;
  std::string_view bytes_;
  mutable std::optional<std::string> convertedText_;
  mutable std::optional<std::string_view> text_;
};

}  // namespace tourlab
