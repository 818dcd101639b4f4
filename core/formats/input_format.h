#pragma once

#include <string_view>
#include <vector>

#include "core/formats/dataset.h"
#include "core/formats/file_content.h"

namespace tourlab {

/// A reader of one instance format. To add a format, define an `extern const InputFormat` in a new source
/// file and register it in `listInputFormats` (dataset.cpp).
struct InputFormat {
  std::string_view name;
  /// Space-separated globs for file dialogs. They play no part in detection.
  std::string_view filePatterns;
  /// Whether the content has this format. It need not be valid.
  bool (*isMatch)(const FileContent& content);
  /// Returns at least one instance, or throws InputError.
  Dataset (*parse)(const FileContent& content, const ReadOptions& options);
  /// If false, the format defines its coordinates, and `parseDataset` rejects any `ReadOptions`.
  bool acceptsReadOptions = false;
};

/// All formats, in detection order.
std::vector<InputFormat> listInputFormats();

}  // namespace tourlab
