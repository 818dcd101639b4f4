#pragma once

#include <filesystem>
#include <optional>

#include "core/run/run_directory.h"

namespace tourlab {

/// Like `RunDirectory::create`, but replaces a run that exists at `directory`. The new run first takes one
/// step in a staging directory, so the old run stays unchanged if it is invalid, diverges or cannot be
/// written. Files that TourLab did not write are kept.
///
/// Throws InputError if `directory` holds anything but a run, belongs to a sweep or is locked by a training
/// process.
RunDirectory createOrReplaceRun(const std::filesystem::path& directory, const Plan& plan,
                                const std::optional<NamedModel>& origin);

}  // namespace tourlab
