#pragma once

#include "app/arguments.h"
#include "core/config/presets.h"

namespace tourlab::app {

/// Adds --preset, --config and an option for each parameter.
void addSettingOptions(Arguments& command);
/// Returns the preset and the parameters given on the command line.
Settings parseSettingFlags(const Arguments& arguments);

}  // namespace tourlab::app
