#include "app/commands/figure_options.h"

#include "app/output_options.h"
#include "core/support/names.h"
#include "core/support/staging_directory.h"

namespace tourlab::app {

void addStyleOptions(Arguments& command) {
  const std::string group = "STYLE";
  command.addOption("--style", "FILE",
                    "A style that the window or --save-style saved; other options override it", group);
  for (const ui::FigureOption& option : ui::listStyleOptions()) {
    if (option.placeholder.empty())
      command.addFlag(option.name, option.help);
    else
      command.addOption(option.name, option.placeholder, option.help, group);
  }
}

ui::StyleOptions parseStyleFlags(const Arguments& arguments) {
  ui::StyleOptions options;
  for (const ui::FigureOption& option : ui::listStyleOptions()) {
    if (!arguments.has(option.name)) continue;
    if (option.isRepeatable) {
      for (const std::string& value : arguments.getAll(option.name)) options.emplace_back(option.name, value);
    } else {
      options.emplace_back(option.name, option.placeholder.empty() ? "" : arguments.getString(option.name));
    }
  }
  ui::parseStyleOptions(options, {});
  return options;
}

ui::SavedFigure readSavedFigure(const Arguments& arguments) {
  return arguments.has("--style") ? ui::SavedFigure::read(arguments.getString("--style")) : ui::SavedFigure();
}

void addFigureOptions(Arguments& command, std::span<const ui::FigureOption> options) {
  for (const ui::FigureOption& option : options) {
    if (option.placeholder.empty())
      command.addFlag(option.name, option.help);
    else
      command.addOption(option.name, option.placeholder, option.help);
  }
}

ui::FigureOptions parseFigureOptions(const Arguments& arguments, std::span<const ui::FigureOption> options) {
  ui::FigureOptions parsed;
  for (const ui::FigureOption& option : options) {
    if (!arguments.has(option.name)) continue;
    parsed.values[option.name] = option.placeholder.empty() ? ""
                                 : option.isRepeatable
                                     ? fmt::to_string(fmt::join(arguments.getAll(option.name), " "))
                                     : arguments.getString(option.name);
  }
  return parsed;
}

void checkOutputDirectory(const Arguments& arguments, const std::filesystem::path& path) {
  if (path.empty()) throw InputError("--out: expected a directory name, got an empty string");
  if (std::filesystem::exists(path) && !StagingDirectory::isEmptyDestination(path))
    requireOverwriteFlag(arguments, path);
}

}  // namespace tourlab::app
