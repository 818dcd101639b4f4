#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "core/formats/result_table.h"
#include "ui/figures/registry.h"
#include "ui/graphics/encoding.h"

namespace tourlab::ui {

/// The content of an export: all figures and tables of a run or a sweep, and the command that reproduces it.
struct Bundle {
  /// On any thread. `options` apply to every figure. Throws InputError if `directory` is not a valid run or
  /// sweep, or has no results yet.
  static Bundle load(const std::filesystem::path& directory, const FigureOptions& options,
                     const ExecutionContext& context);

  /// Renders the figures, so only the GUI thread may call it. The writer stores each figure as PDF, SVG, PNG
  /// and CSV, each table as CSV, LaTeX and Markdown, the data files, and index.html. It deletes the files of
  /// an earlier export in the same directory.
  FileWriter makeWriter(const std::function<FigureStyle(const Figure&)>& getStyle) const;

  std::string title;
  std::string command;
  std::vector<std::string> remarks = {};
  std::vector<FigureFactory> figures = {};
  std::vector<ResultTable> tables = {};
  std::vector<std::pair<std::string, ContentSource>> files = {};  ///< data files, with their names
};

}  // namespace tourlab::ui
