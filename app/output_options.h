#pragma once

#include <filesystem>

#include "app/arguments.h"
#include "core/formats/result_table.h"

/// The options of the commands that write files.
namespace tourlab::app {

void addOverwriteFlag(Arguments& command, const std::string& help = "Replace the output file if it exists");

/// Throws InputError, naming `existingPath`, unless --overwrite is on.
void requireOverwriteFlag(const Arguments& arguments, const std::filesystem::path& existingPath);

/// Writes `table` as LaTeX if `path` ends in .tex, as Markdown for .md, and otherwise writes `csv`. It does
/// nothing if `path` is empty.
void saveTable(const std::filesystem::path& path, const ResultTable& table, const std::string& csv);

/// As `parseOutputFile`, but empty if `option` was not given.
std::filesystem::path parseOptionalOutputFile(const Arguments& arguments, const std::string& option);

/// The value of `option`. Throws InputError if its parent directory is missing, if it is a directory or the
/// command's INPUT, or if it exists and --overwrite is off.
std::filesystem::path parseOutputFile(const Arguments& arguments, const std::string& option);

}  // namespace tourlab::app
