#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/config/config.h"

namespace tourlab {

/// Unparsed keys and values. The keys may include `preset` and `origin`.
using Settings = std::vector<std::pair<std::string, std::string>>;

inline constexpr auto kWeightInitialisationNames =
    std::to_array<std::string_view>({"seed", "fork", "taught-fork"});

struct Preset {
  std::string_view name;
  std::string_view help;
  Settings changes;  ///< relative to Config's defaults
};

std::span<const Preset> listPresets();

/// Starts from the last preset in `settings`, or the default one, and applies the other settings in order.
/// Setting only one of `steps` and `seconds` clears the other. Throws InputError for an invalid key or value.
/// It does not call `checkConfig`.
Config makeConfig(const Settings& settings);
/// Applies `settings` to `config` as `makeConfig` does, but ignores `preset`.
Config applySettings(Config config, const Settings& settings);

/// Returns the settings that reproduce `config`: its preset, and the applicable values that differ from it.
Settings listSettings(const Config& config);
/// Formats those settings as flags of `tourlab train`.
std::string formatCommandLineFlags(const Config& config);

}  // namespace tourlab
