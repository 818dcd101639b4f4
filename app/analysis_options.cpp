#include "app/analysis_options.h"

#include <fmt/format.h>
#include <algorithm>
#include "app/input_options.h"
#include "app/method_options.h"
#include "app/terminal.h"
#include "core/analysis/analysis_findings.h"
#include "core/support/error.h"
#include "core/support/names.h"
#include "core/support/text.h"

namespace tourlab::app {
namespace {

std::vector<AnalysisSubject> listSubjects(const Arguments& arguments, AnalysisKind kind,
                                          const Dataset& dataset) {
  std::vector<AnalysisSubject> subjects;
  if (arguments.has("--checkpoints")) {
    arguments.rejectOptions({"--tours"}, "cannot be combined with --checkpoints");
    subjects = AnalysisSubject::fromCheckpoints(arguments.getString("--model"));
  } else {
    for (const std::string& argument : arguments.getAll("--model")) {
      // Loading it now rejects an invalid second model before the first is analysed.
      const Method method = AnalysisSubject::fromModel(ModelSource::parse(argument)).loadMethod();
      subjects.push_back({[method] { return Method(method); }});
    }
  }
  if (kind != AnalysisKind::Errors)
    arguments.rejectOptions({"--tours"}, "applies only to the analysis errors");
  for (const Method& method : loadImportedTours(arguments, dataset))
    subjects.push_back({[method] { return Method(method); }});
  if (subjects.empty()) throw InputError("give a --model to analyse");
  return subjects;
}

}  // namespace

void addAnalysisOptions(Arguments& command) {
  command.addOption("ANALYSIS", "NAME", fmt::format("One of {}", fmt::join(kAnalysisNames, ", ")));
  addInputOptions(command);
  command.addOption("--model", "M", formatModelHelp())
      .addOption("--reference", "R",
                 "lk or exact; for ablation and sensitivity, also a CSV of instance,length. With exact, "
                 "errors proves every regret, and without it only those of up to 50 cities")
      .addOption("--ablate", "C[,C]...",
                 "For ablation: one row that disables these components together, instead of a row for each; "
                 "repeat it for more rows")
      .addOption("--threads", "N", "The number of threads (one for each core)");
  command.addFlag("--checkpoints", "Analyse the step checkpoints of the run --model, at most 12 of them");
  addToursOption(command);
}

std::vector<AnalysisResult> runAnalyses(const Arguments& arguments, const Dataset& dataset) {
  const auto kind = parseName<AnalysisKind>(kAnalysisNames, arguments.getString("ANALYSIS"), "ANALYSIS");
  AnalysisOptions options{parseReferenceOption(arguments, ReferenceSource::Automatic)};
  const ReferenceSource source = options.reference.referenceSource;
  if (kind != AnalysisKind::Ablation && kind != AnalysisKind::Sensitivity &&
      (source == ReferenceSource::File || source == ReferenceSource::None))
    throw InputError("--reference: this analysis needs reference tours, not only lengths; give lk or exact");
  if (kind != AnalysisKind::Ablation)
    arguments.rejectOptions({"--ablate"}, "applies only to the analysis ablation");
  for (const std::string& list : arguments.getAll("--ablate")) options.ablations.push_back({list});
  const std::vector<AnalysisSubject> subjects = listSubjects(arguments, kind, dataset);

  ProgressDisplay progress("analyse");
  const ExecutionContext context{static_cast<int>(arguments.getInteger("--threads", 0, 0, 1024)),
                                 getInterruptToken(),
                                 [&](double fraction) { progress.showProgress(fraction); }};
  std::vector<AnalysisResult> results =
      tourlab::runAnalyses(kind, subjects, dataset.instances, options, context);
  progress.clear();
  for (const AnalysisResult& result : results) {
    printNote(replaceControlCharacters(fmt::format("{}, {}: {}", result.formatLabel(),
                                                   formatQuantity(result.instanceCount, "instance"),
                                                   formatFinding(result))));
    if (!result.checkpointStep || &result == &results.back()) {
      printNote(result.methodDescription);
      std::ranges::for_each(result.skippedInstances, printNote);
    }
  }
  return results;
}

}  // namespace tourlab::app
