#include "core/config/parameters.h"

#include "app/commands/commands.h"
#include "app/terminal.h"
#include "core/config/presets.h"

namespace tourlab::app {
namespace {

void printParameterReference(const Arguments& /*arguments*/) {
  std::string page =
      "# Parameters\n\n"
      "This page is the output of `tourlab parameters`. A key is the same in the form, as a flag (`--KEY "
      "VALUE`)\n"
      "and in a config file. The defaults are those of the first preset. A *live* parameter may change "
      "during a run.\n\n"
      "## Presets\n\n| Preset | Description | Changes from the defaults |\n|---|---|---|\n";
  for (const Preset& preset : listPresets()) {
    std::vector<std::string> changes;
    for (const auto& [key, value] : preset.changes) changes.push_back(fmt::format("`{} {}`", key, value));
    page += fmt::format("| `{}` | {} | {} |\n", preset.name, preset.help, fmt::join(changes, ", "));
  }
  std::string_view heading;
  for (const Parameter& parameter : listParameters()) {
    if (parameter.heading != heading) {
      page += fmt::format("\n## {}\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n",
                          heading = parameter.heading);
    }
    page += fmt::format("| `{}`{} | {} | {} | {} |\n", parameter.key, parameter.isLive() ? " (live)" : "",
                        parameter.formatValue(Config()), parameter.formatRange(), parameter.help);
  }
  printResult(page);
}

}  // namespace

void addParametersCommand(Arguments& program) {
  program.addCommand("parameters", "Print every preset and parameter, as Markdown", printParameterReference);
}

}  // namespace tourlab::app
