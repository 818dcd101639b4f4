#include "core/formats/file_content.h"

#include "core/formats/gzip.h"
#include "core/formats/text_encoding.h"
#include "core/formats/text_input.h"
#include "core/support/files.h"

namespace tourlab {

FileContent::FileContent(std::string_view bytes, std::filesystem::path path)
    : path_(std::move(path)), bytes_(bytes) {
  if (toLowerCase(path_.extension().string()) == ".gz") path_.replace_extension();
  if (!isGzip(bytes)) return;
  decompressedBytes_ = decompressGzip(bytes, kMaxFileBytes);
  bytes_ = decompressedBytes_;
}

std::string_view FileContent::getText() const {
  if (!text_) {
    convertedText_ = convertToUtf8(bytes_);
    text_ = removeByteOrderMark(convertedText_ ? std::string_view(*convertedText_) : bytes_);
  }
  return *text_;
}

}  // namespace tourlab
