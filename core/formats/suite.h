#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>
#include "core/formats/dataset.h"
#include "core/support/parallel.h"

namespace tourlab {

/// The files of `directory` and of its subdirectories, except hidden ones, with numbers in names sorted by
/// value.
std::vector<std::filesystem::path> listSuiteFiles(const std::filesystem::path& directory);

/// The name of `file` without `.gz`, its extension and a further `.opt`.
std::string getInstanceName(const std::filesystem::path& file);

/// Reads files and directories of any formats as one set, in parallel. Each warning starts with its file's
/// path.
///
/// In a directory, a file that is not an instance is skipped with a warning, and a tour file named after an
/// instance supplies its tour. Throws InputError if a file in `paths` is invalid, or if there is no instance.
Dataset readSuite(std::span<const std::filesystem::path> paths, const ReadOptions& options = {},
                  const ExecutionContext& context = {});

}  // namespace tourlab
