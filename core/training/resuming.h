#pragma once

#include <filesystem>

#include "core/run/progress.h"
#include "core/run/run_directory.h"

/// The rules for resuming and editing a run.
namespace tourlab {

/// If `changes` set a new budget of steps or of seconds, and the other budget is 0 after them, adds that 0
/// explicitly so that it is stored as an edit.
Settings clearOtherBudget(const Config& config, Settings changes);

/// `RunDirectory::applyEdits` after the step of `progress`. Also throws InputError for a budget that the run
/// has already exceeded.
RunDirectory applyEditsAtProgress(const RunDirectory& run, const Progress& progress, const Settings& changes);

/// Throws InputError if `directory` is, or would be, one of a sweep's runs. The sweep stores their scores, so
/// only its runner may train them.
void requireStandaloneRun(const std::filesystem::path& directory);

}  // namespace tourlab
