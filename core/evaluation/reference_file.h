#pragma once

#include <filesystem>

#include "core/evaluation/references.h"

namespace tourlab {

/// Reads the user's reference lengths and matches them to `instances` by `Instance::sourceIndex`. Throws
/// InputError, naming the file and the line, if a length is missing, has an impossible sign, or is listed
/// with a tour that has another length on this instance.
References readReferenceFile(const std::filesystem::path& path, std::span<const Instance> instances);

}  // namespace tourlab
