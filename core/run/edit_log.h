#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/config/plan.h"

/// The format of edits.csv.
namespace tourlab {

/// Empty if there are no edits.
std::string formatEditLog(std::span<const EditRecord> edits);

/// A missing file has no edits. Throws InputError, naming the file and the line, for an invalid row.
std::vector<EditRecord> readEditLog(const std::filesystem::path& path);

/// Whether `plan` makes the change that `edit` records.
bool containsEdit(const Plan& plan, const EditRecord& edit);

/// Reconstructs the plan of a format 1 run, whose config.toml holds the values after all `edits`.
Plan migrateFormat1Plan(Config finalConfig, std::span<const EditRecord> edits);

}  // namespace tourlab
