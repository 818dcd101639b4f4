#pragma once

#include <string>
#include <string_view>

#include "core/sweep/spec.h"

namespace tourlab {

/// The content of sweep.toml.
std::string formatSweepSpec(const SweepSpec& spec);

/// Throws InputError, naming `source`, if the text is truncated, has a missing, unknown or invalid key, or
/// has a newer format.
SweepSpec parseSweepSpec(std::string_view text, const std::string& source);

}  // namespace tourlab
