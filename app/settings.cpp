#include "app/settings.h"

#include "core/config/parameters.h"

namespace tourlab::app {

void addSettingOptions(Arguments& command) {
  std::vector<std::string_view> names;
  for (const Preset& preset : listPresets()) names.push_back(preset.name);
  command
      .addOption(
          "--preset", "P",
          fmt::format("Start from: {}. The defaults below are the first one's", fmt::join(names, ", ")))
      .addOption("--config", "FILE.toml", "Read parameters from a file; flags override it");
  for (const Parameter& parameter : listParameters()) {
    command.addOption(formatFlag(parameter.key), "VALUE",
                      fmt::format("{} [{}; default {}]", parameter.help, parameter.formatRange(),
                                  parameter.formatValue(Config())),
                      toUpperCase(parameter.heading));
  }
}

Settings parseSettingFlags(const Arguments& arguments) {
  Settings settings;
  if (arguments.has("--preset")) settings.emplace_back("preset", arguments.getString("--preset"));
  for (const Parameter& parameter : listParameters()) {
    if (arguments.has(formatFlag(parameter.key)))
      settings.emplace_back(parameter.key, arguments.getString(formatFlag(parameter.key)));
  }
  return settings;
}

}  // namespace tourlab::app
