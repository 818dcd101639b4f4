#include <fmt/ranges.h>
#include "app/analysis_options.h"
#include "app/commands/commands.h"
#include "app/input_options.h"
#include "app/output_options.h"
#include "app/terminal.h"
#include "core/analysis/analysis_tables.h"

namespace tourlab::app {
namespace {

void runAnalyse(const Arguments& arguments) {
  const auto tablePath = parseOptionalOutputFile(arguments, "--table-out");
  const Dataset dataset = loadInput(arguments);
  const std::vector<AnalysisResult> results = runAnalyses(arguments, dataset);
  const std::string csv = formatAnalysisCsv(results);
  printResult(csv);
  saveTable(tablePath, makeAnalysisTable(results, dataset.name), csv);
}

}  // namespace

void addAnalyseCommand(Arguments& program) {
  Arguments& command = program.addCommand(
      "analyse", "Measure what a model does over many instances; repeat --model to compare models",
      runAnalyse);
  addAnalysisOptions(command);
  command.addOption("--table-out", "FILE",
                    "Also save a table: as LaTeX if FILE ends in .tex, as Markdown for .md, else as CSV");
  addOverwriteFlag(command);
}

}  // namespace tourlab::app
