#include "app/commands/commands.h"
#include "app/input_options.h"
#include "app/method_options.h"
#include "app/output_options.h"
#include "app/terminal.h"
#include "core/evaluation/comparison_table.h"
#include "core/evaluation/instance_tables.h"

namespace tourlab::app {
namespace {

void runCompare(const Arguments& arguments) {
  const auto tablePath = parseOptionalOutputFile(arguments, "--table-out");
  const auto instancesPath = parseOptionalOutputFile(arguments, "--instances-out");
  const auto sizesPath = parseOptionalOutputFile(arguments, "--sizes-out");
  const Dataset dataset = loadInput(arguments);
  std::vector<Method> methods = loadMethods(arguments);
  std::ranges::move(loadImportedTours(arguments, dataset), std::back_inserter(methods));
  const Comparison comparison = runComparison(arguments, dataset, methods, ReferenceSource::Automatic);
  const std::string csv = formatComparisonCsv(comparison.evaluations, comparison.references);
  printResult(csv);
  saveTable(tablePath,
            makeComparisonTable(comparison.evaluations, comparison.references,
                                describeComparedInstances(comparison, dataset.name)),
            csv);
  if (!instancesPath.empty())
    saveTable(instancesPath, makeInstanceTable(comparison, dataset.name), formatInstancesCsv(comparison));
  const ResultTable sizeTable = makeSizeTable(comparison, dataset.name);
  saveTable(sizesPath, sizeTable, sizeTable.toCsv());
  if (sizeTable.rows.size() > 1) printNote(sizeTable.toMarkdown());
}

}  // namespace

void addCompareCommand(Arguments& program) {
  Arguments& command = program.addCommand(
      "compare", "Compare models and solvers on one input; repeat --model, --decode, --solver and --tours",
      runCompare);
  addInputOptions(command);
  addMethodOptions(command);
  command
      .addOption("--table-out", "FILE",
                 "Also save the table: as LaTeX if FILE ends in .tex, as Markdown for .md, else as CSV")
      .addOption("--instances-out", "FILE", "Likewise, save each method's result on each instance")
      .addOption("--sizes-out", "FILE", "Likewise, save each method's mean for each range of sizes");
  addToursOption(command);
  addOverwriteFlag(command);
}

}  // namespace tourlab::app
