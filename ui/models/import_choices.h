#pragma once

#include <QString>

#include <memory>
#include <optional>
#include <string>

#include "core/formats/read_options.h"

namespace tourlab::ui {

/// An input whose coordinates only the user can identify.
struct ImportRequest {
  QString path;  ///< empty for pasted text
  std::shared_ptr<const std::string> bytes;
  TablePreview preview = {};
  /// Why the input needs `ReadOptions`.
  QString reason = {};
  /// The options that it was last read with, if any.
  std::optional<ReadOptions> options = {};

  /// The name for error messages.
  std::string getSourceName() const { return path.isEmpty() ? "pasted" : path.toStdString(); }
};

/// The options that the user chose for a file, stored in the application settings under its absolute path.
struct ImportChoice {
  ReadOptions options;
  /// `hashContent` of the file at that time. The choice applies without confirmation only to equal content.
  QString contentHash;
};

QString hashContent(std::string_view bytes);
std::optional<ImportChoice> loadImportChoice(const QString& path);
void saveImportChoice(const QString& path, const ImportChoice& choice);

}  // namespace tourlab::ui
