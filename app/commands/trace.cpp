#include "app/commands/commands.h"
#include "app/input_options.h"
#include "app/method_options.h"
#include "app/output_options.h"
#include "app/terminal.h"
#include "core/analysis/trace_arrays.h"
#include "core/analysis/trace_table.h"
#include "core/run/model_source.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab::app {
namespace {

void runTrace(const Arguments& arguments) {
  const auto outputPath = parseOptionalOutputFile(arguments, "--out");
  if (!outputPath.empty()) {
    arguments.rejectOptions({"--tokens"}, "applies to the CSV output, not to --out");
    if (toLowerCase(outputPath.extension().string()) != ".npz")
      throw InputError("--out: expected a file name that ends in .npz, got {}",
                       quoteForMessage(outputPath.string()));
  }
  const auto [name, model, source] =
      applyAblateOption(arguments, ModelSource::parse(arguments.getString("--model")).load());
  const Dataset dataset = selectInstance(arguments, loadInput(arguments));
  checkModelInput(model, dataset, arguments);
  const Instance& instance = dataset.instances.front();
  ProgressDisplay progress("trace");
  const ExecutionContext context{1, getInterruptToken(),
                                 [&](double fraction) { progress.showProgress(fraction); }};
  const Trace trace(model, instance, {}, context.makePartContext(0, 2));
  if (outputPath.empty()) {
    writeTraceCsv(trace, arguments.has("--tokens") ? TraceTable::Tokens : TraceTable::Cities,
                  context.makePartContext(1, 2), printResult);
  } else {
    writeFileAtomically(outputPath, encodeTraceArrays(trace, instance, context.makePartContext(1, 2)));
  }
  progress.clear();
  printNote(fmt::format("{} greedy: instance {}, length {:.10g}", name, instance.sourceIndex,
                        computeTourLength(instance, trace.getTour())));
}

}  // namespace

void addTraceCommand(Arguments& program) {
  Arguments& command =
      program.addCommand("trace", "Print a model's attention at every step of its greedy tour", runTrace);
  addInputOptions(command);
  command.addOption("--model", "M", formatModelHelp());
  addInstanceOption(command);
  addAblateOption(command);
  command.addOption(
      "--out", "FILE.npz",
      "Instead of CSV, save the attention, the logits, the embeddings and the tour as NumPy arrays");
  addOverwriteFlag(command);
  command.addFlag("--tokens", "For a step encoder: a row for each token that it sees, instead of each city");
}

}  // namespace tourlab::app
