#include "app/commands/commands.h"
#include "app/terminal.h"
#include "core/support/error.h"
#include "core/support/text.h"

#ifdef TOURLAB_GUI
#include "core/support/version.h"
#include "ui/shell/application.h"
#endif

namespace {

using namespace tourlab;

void openWindow([[maybe_unused]] const app::Arguments& arguments) {
#ifdef TOURLAB_GUI
  const auto getOptionalText = [&](const std::string& name) {
    return arguments.has(name) ? arguments.getString(name) : "";
  };
  ui::runApplication(getOptionalText("FILE"), getOptionalText("--workspace"), app::getInterruptToken());
#else
  throw InputError("this build has no Qt, so no window, `figure` or `export`; see --help for its commands");
#endif
}

int reportFailure(int status, std::string_view cause) {
  app::printNote("tourlab: " + replaceControlCharacters(cause));
  return status;
}

}  // namespace

int main(int argc, char** argv) try {
  app::installSignalHandler();
  app::Arguments program(
      "A workbench for neural solvers of the travelling salesman problem. Without a command, it opens its "
      "window.",
      std::string("TourLab ") + getVersion(), openWindow);
  program
      .addOption("FILE", "PATH",
                 "An instance, a set, a suite, a model, a run, a sweep or a saved view to open in the window")
      .addOption("--workspace", "DIRECTORY", "Where the window saves its runs");
  app::addTrainCommand(program);
  app::addSweepCommand(program);
  app::addSolveCommand(program);
  app::addCompareCommand(program);
  app::addTraceCommand(program);
  app::addAnalyseCommand(program);
  app::addImportCommand(program);
#ifdef TOURLAB_GUI
  app::addFigureCommand(program);
  app::addExportCommand(program);
#endif
  app::addConvertCommand(program);
  app::addParametersCommand(program);
  program.parseAndRun(argc, argv);
  return 0;
} catch (const InputError& error) {
  return reportFailure(2, error.what());
} catch (const std::bad_alloc&) {
  return reportFailure(1, "out of memory");
} catch (const std::exception& error) {
  return reportFailure(1, error.what());
}
