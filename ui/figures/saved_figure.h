#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "ui/figures/style_options.h"

namespace tourlab::ui {

/// A figure's source and style, as a JSON file from which `tourlab figure --style` draws it again.
struct SavedFigure {
  /// Throws InputError, naming the file, if it is missing or invalid.
  static SavedFigure read(const std::filesystem::path& file);
  /// Paths are stored relative to `file`, so that a paper's directory can be moved with its data.
  void write(const std::filesystem::path& file) const;

  /// The equivalent command line, with every option as a flag.
  std::string formatCommand() const;

  FigureSource source;
  StyleOptions style;
  std::filesystem::path output = {};
};

/// Where the style of a figure of one run or sweep is kept, inside that directory; none for other figures.
std::optional<std::filesystem::path> getSourceStylePath(const FigureSource& source);
/// Such as "curves.figure.json" for "curves.pdf".
std::filesystem::path getOutputStylePath(std::filesystem::path output);

}  // namespace tourlab::ui
