#pragma once

#include <string>
#include <string_view>

#include "core/config/plan.h"

namespace tourlab {

/// The version of runs, sweeps and checkpoints that this program writes, and the newest that it reads.
inline constexpr int kFormatVersion = 3;

/// Throws InputError, naming `source`, if `format` is greater than kFormatVersion.
void checkFormatVersion(std::int64_t format, const std::string& source);

/// Formats the format version, every parameter and the edits as TOML. If there are edits, the key
/// `edit-count` precedes the parameters, so that `parseStoredPlan` can detect the loss of trailing edits.
std::string formatPlan(const Plan& plan);

/// Parses a user's config file, in which omitted keys take the preset's values. Keys may be at the top level
/// or in any table, and edits are in `[[edits]]`. `overrides` apply after the file's settings, and replace
/// its edits of the same parameters. Throws InputError, naming `source` and the line, for invalid TOML, an
/// unknown key, an invalid value or a newer format. It does not call `checkConfig`.
Plan parsePlan(std::string_view toml, const std::string& source, const Settings& overrides = {});

/// Parses the plan stored in a run or a checkpoint. It throws as `parsePlan` does, and also if the text is
/// empty or truncated, lacks a key of its format, or fails `checkConfig`.
Plan parseStoredPlan(std::string_view toml, const std::string& source);

}  // namespace tourlab
