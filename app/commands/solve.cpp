#include <algorithm>

#include "app/commands/commands.h"
#include "app/input_options.h"
#include "app/method_options.h"
#include "app/output_options.h"
#include "app/terminal.h"
#include "core/evaluation/comparison_table.h"
#include "core/formats/tour_file.h"
#include "core/support/error.h"

namespace tourlab::app {
namespace {

void printSummary(const Evaluation& evaluation, const References& references) {
  const EvaluationSummary summary = summariseEvaluation(evaluation, references);
  const std::size_t count = evaluation.solutions.size();
  std::string line = count == 1 ? fmt::format("{}: length {:.10g}", evaluation.method, summary.meanLength)
                                : fmt::format("{}: {} instances, mean length {:.7g}", evaluation.method,
                                              count, summary.meanLength);
  if (summary.meanGap) {
    line += fmt::format(", gap {:.3f}%{} to {}", *summary.meanGap,
                        summary.gapInterval ? fmt::format(" ± {:.3f}", *summary.gapInterval) : "",
                        describeReferences(references));
  }
  printNote(fmt::format("{}, {:.3f} s{}", line, evaluation.wallSeconds,
                        summary.meanGap ? "" : " (for the gap, add --reference lk)"));
  const auto unprovenCount = std::ranges::count_if(
      evaluation.solutions, [](const Solution& s) { return s.lowerBound && !s.isProvenOptimal(); });
  if (unprovenCount > 0)
    printNote(fmt::format("{} of {} not proven optimal; see lower_bound", unprovenCount, count));
}

void runSolve(const Arguments& arguments) {
  const auto countValues = [&](const std::string& name) { return arguments.getAll(name).size(); };
  if (countValues("--solver") + countValues("--model") + countValues("--tour") != 1 ||
      countValues("--decode") > 1)
    throw InputError(
        "give one --solver, --tour, or --model with one --decode; `tourlab compare` takes several");
  const Dataset dataset = loadInput(arguments);
  const Instance& firstInstance = dataset.instances.front();
  if (dataset.instances.size() > 1)
    arguments.rejectOptions({"--tour", "--tour-out"}, "needs an input with one instance");
  const auto tourPath = parseOptionalOutputFile(arguments, "--tour-out");
  checkTourFile(tourPath, firstInstance);
  std::vector<Method> methods = loadMethods(arguments);
  if (arguments.has("--tour")) {
    const std::filesystem::path path = arguments.getString("--tour");
    methods.emplace_back(ImportedTours{path.filename().string(), {readTour(path, firstInstance)}});
  }

  const Comparison comparison = runComparison(arguments, dataset, methods, ReferenceSource::AutomaticIfQuick);
  const Evaluation& evaluation = comparison.evaluations.front();
  if (!tourPath.empty())
    saveTour(tourPath, firstInstance, evaluation.solutions.front().tour, evaluation.method);
  printResult(formatSolutionsCsv(evaluation, comparison.references));
  printSummary(evaluation, comparison.references);
}

}  // namespace

void addSolveCommand(Arguments& program) {
  Arguments& command =
      program.addCommand("solve", "Solve instances with a model or a classical solver", runSolve);
  addInputOptions(command);
  addMethodOptions(command);
  command
      .addOption(
          "--tour", "FILE",
          "Instead of solving, measure this tour: TSPLIB, Concorde .sol, a list of cities, CSV or GeoJSON")
      .addOption("--tour-out", "FILE",
                 "Also save the tour: with the cities' names if FILE ends in .csv, as GeoJSON for .geojson, "
                 "else as TSPLIB");
  addOverwriteFlag(command);
}

}  // namespace tourlab::app
