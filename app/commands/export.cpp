#include "app/commands/commands.h"
#include "app/commands/figure_options.h"
#include "app/output_options.h"
#include "app/terminal.h"
#include "core/support/text.h"
#include "core/sweep/sweep_directory.h"
#include "ui/figures/bundle.h"
#include "ui/figures/headless.h"

namespace tourlab::app {
namespace {

std::vector<ui::FigureOption> listExportOptions() {
  std::vector<ui::FigureOption> options;
  for (const ui::RegisteredFigure& figure : ui::getRegisteredFigures())
    std::ranges::copy_if(figure.options, std::back_inserter(options), &ui::FigureOption::appliesToExport);
  return options;
}

void runExport(const Arguments& arguments) {
  const std::filesystem::path outputDirectory = arguments.getString("--out");
  if (RunDirectory::isRun(outputDirectory) || SweepDirectory::isSweep(outputDirectory))
    throw InputError("{}: holds a run or a sweep; export to another directory", outputDirectory.string());
  checkOutputDirectory(arguments, outputDirectory);
  ui::runWithoutDisplay([&] {
    ui::StyleOptions style = readSavedFigure(arguments).style;
    std::ranges::copy(parseStyleFlags(arguments), std::back_inserter(style));
    ProgressDisplay progress("export");
    const ExecutionContext context{0, getInterruptToken(),
                                   [&](double fraction) { progress.showProgress(fraction); }};
    const ui::Bundle bundle =
        ui::Bundle::load(arguments.getString("DIRECTORY"), parseFigureOptions(arguments, listExportOptions()),
                         context.makePartContext(0, 2));
    const ui::FileWriter write =
        bundle.makeWriter([&](const ui::Figure& figure) { return ui::parseStyleOptions(style, figure); });
    write(outputDirectory, context.makePartContext(1, 2));
    progress.clear();
    printNote(fmt::format("{} and {}; see {}", formatQuantity(bundle.figures.size(), "figure"),
                          formatQuantity(bundle.tables.size(), "table"),
                          (outputDirectory / "index.html").string()));
  });
}

}  // namespace

void addExportCommand(Arguments& program) {
  Arguments& command = program.addCommand(
      "export", "Write every figure and table of a run or a sweep, with an index page", runExport);
  command.addOption("DIRECTORY", "PATH", "A run or a sweep")
      .addOption("--out", "DIRECTORY", "The output directory");
  addFigureOptions(command, listExportOptions());
  addStyleOptions(command);
  addOverwriteFlag(command, "Replace an earlier export in --out; other files there are kept");
}

}  // namespace tourlab::app
