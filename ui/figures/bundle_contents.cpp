// Selects the figures, tables and data files of a run's export and of a sweep's.

#include "core/analysis/trace_table.h"
#include "core/evaluation/comparison_table.h"
#include "core/formats/city_table.h"
#include "core/formats/tour_table.h"
#include "core/formats/tsplib.h"
#include "core/support/files.h"
#include "core/sweep/generalisation.h"
#include "core/sweep/strategy.h"
#include "core/sweep/sweep_report.h"
#include "ui/figures/bundle.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

namespace fs = std::filesystem;

ResultTable makeParameterTable(const Config& config, std::span<const std::string> variedKeys) {
  ResultTable table{"parameters",
                    variedKeys.empty() ? "The parameters at the start of the run."
                                       : "The parameters that are not varied, as the first setting has them.",
                    {"parameter", "value"},
                    {{{"preset"}, {config.preset}}}};
  for (const Parameter& parameter : listParameters()) {
    if (parameter.isApplicable(config) && !parameter.formatValue(config).empty())
      table.rows.push_back({{std::string(parameter.key)}, {parameter.formatValue(config)}});
  }
  std::erase_if(table.rows,
                [&](const auto& row) { return std::ranges::count(variedKeys, row.front().text) > 0; });
  return table;
}

std::string formatTrainCommand(const RunDirectory& run) {
  const Config& config = run.getPlan().getInitialConfig();
  const std::string command =
      "tourlab train --out " + quoteForShell(normalisePath(run.getPath()).filename().string() + "-again");
  if (config.weightInitialisation != WeightInitialisation::Seed)
    return command + " --config parameters.toml --from origin.safetensors";
  return command + (run.getPlan().getEdits().empty() ? fmt::format(" {}", formatCommandLineFlags(config))
                                                     : " --config parameters.toml");
}

// The run's metrics.csv, with any gaps that were still unknown when their rows were written.
ContentSource streamMetricsCsv(const RunInput& input) {
  return [input](std::ostream& stream, const ExecutionContext& context) {
    stream << formatMetricsCsv({});
    const MetricsReader readRows = input.rows(context.stopToken);
    for (std::span<const MetricsRow> batch = readRows(); !batch.empty(); batch = readRows()) {
      std::vector<MetricsRow> rows(batch.begin(), batch.end());
      for (const ReferenceLengths& lengths : input.referenceLengths)
        fillMissingGaps(rows, input.directory.getPlan(), lengths);
      stream << formatMetricsCsv(rows, /*includesHeader=*/false);
    }
  };
}

class BundleBuilder {
 public:
  explicit BundleBuilder(FigureOptions options) : options_(std::move(options)) {}

  Bundle buildForRun(const fs::path& path, const ExecutionContext& context) {
    const RunInput input = RunInput::load(path, context.makePartContext(0, 4));
    const RunDirectory& run = input.directory;
    bundle_ = {run.getLabel(), formatTrainCommand(run)};
    bundle_.remarks = {fmt::format("Seed {}. {}", run.getPlan().getInitialConfig().runtime.seed,
                                   input.result ? input.result->formatSummary() : "Training has not ended.")};
    if (!run.getLabels().note.empty()) bundle_.remarks.push_back(run.getLabels().note);
    // A file named config.toml would make the export look like a run directory.
    addFile("parameters.toml", readFile(run.getConfigFile()));
    bundle_.files.emplace_back("metrics.csv", streamMetricsCsv(input));
    if (const auto origin = run.loadOrigin())
      addFile("origin.safetensors", encodeSafetensors(origin->model.save()));

    addFigures(input, "", context.makePartContext(1, 4));
    RunMetrics metrics{run, input.rows};
    if (const ReferenceLengths* lengths = input.findReferenceLengths(input.config.problem.cityCount))
      metrics.nearestLength = lengths->nearestLength;
    addFigures(CurvesInput{{metrics}}, "", context.makePartContext(1, 4));
    const NamedModel model{run.getLabel(), input.preview.value().model};
    addTrace(input, model, context.makePartContext(2, 4));
    if (input.result && input.result->test)
      addTestResults(input.config, model, context.makePartContext(3, 4));
    bundle_.tables.push_back(makeParameterTable(run.getPlan().getInitialConfig(), {}));
    for (ResultTable& table : bundle_.tables)
      table.caption += fmt::format(" Training: {}.", describeTraining(input.config));
    return std::move(bundle_);
  }

  Bundle buildForSweep(const fs::path& path, const ExecutionContext& context) {
    SweepInput input = SweepInput::load(path);
    const SweepDirectory& sweep = input.directory;
    const SweepSlice& slice = input.slice;
    const SweepSchedule& schedule = *slice.schedule;
    if (!slice.hasScores()) throw InputError("{}: no run of the sweep has ended yet", path.string());
    const auto history = std::make_shared<SweepHistory>();
    history->update(sweep, schedule, context.makePartContext(0, 3));
    input.history = history;
    const std::vector<AxisConclusion> conclusions = drawConclusions(schedule, slice.runs, slice.metric);
    bundle_ = {sweep.getName(),
               fmt::format("tourlab sweep --out {} {}", quoteForShell(sweep.getName() + "-again"),
                           schedule.spec.formatFlags()),
               listFindings(schedule, slice.runs, conclusions, *history)};
    bundle_.remarks.push_back(fmt::format("Seeds: {}.", fmt::join(schedule.spec.seeds, ", ")));
    addFile("results.csv", formatResultsCsv(schedule));
    addFigures(input, "", context.makePartContext(1, 3));
    addFigures(CurvesInput{{}, input}, "", context.makePartContext(2, 3));

    if (!conclusions.empty()) {
      addFile("differences.csv", formatDifferencesCsv(conclusions));
      bundle_.tables.push_back(makeConclusionsTable(schedule, slice.runs, conclusions));
      if (const std::string warning = history->describeImprovingRuns(schedule, slice.runs); !warning.empty())
        bundle_.tables.back().caption += " " + warning;
    }
    bundle_.tables.push_back(makePointsTable(schedule, slice.runs));
    bundle_.tables.push_back(makeRunsTable(schedule, slice.runs));
    const std::vector<std::size_t> keys = slice.getVaryingKeys();
    for (const std::size_t row : keys) {
      bundle_.tables.push_back(Pivot(schedule, slice.runs, slice.metric, row, {}, conclusions).getTable());
      for (const std::size_t column : keys) {
        if (column > row)
          bundle_.tables.push_back(Pivot(schedule, slice.runs, slice.metric, row, column).getTable());
      }
    }
    if (Generalisation scores = Generalisation::read(sweep); !scores.isEmpty()) {
      scores.scoreRuns(sweep, schedule, slice.runs, TestSets(scores.getSets()),
                       context.makePartContext(2, 3));
      bundle_.tables.push_back(scores.makeTable(schedule, slice.runs));
    }
    std::ranges::move(makeStrategyTables(sweep, schedule), std::back_inserter(bundle_.tables));
    std::vector<std::string> variedKeys = schedule.keys;
    variedKeys.emplace_back("seed");
    bundle_.tables.push_back(makeParameterTable(schedule.points.front().config, variedKeys));
    completeCaption(bundle_.tables.back(), schedule, slice.runs);
    return std::move(bundle_);
  }

 private:
  void addFile(const std::string& name, std::string content) {
    bundle_.files.emplace_back(name, ContentSource::fromString(std::move(content)));
  }

  void addFigures(const FigureInput& input, const std::string& namePrefix, const ExecutionContext& context) {
    for (const RegisteredFigure& figure : getRegisteredFigures()) {
      for (ExportVariant& variant : figure.listExportVariants(input, context)) {
        variant.options.values.insert(options_.values.begin(), options_.values.end());
        bundle_.figures.push_back(
            figure.build(input, variant.options, toQString(namePrefix + variant.fileStem), context));
      }
    }
  }

  void addTrace(const RunInput& run, const NamedModel& model, const ExecutionContext& context) {
    const auto instance = std::make_shared<const Instance>(run.preview.value().instances.front());
    if (instance->cityCount < 2) return;
    const ReferenceLengths* lengths = run.findReferenceLengths(instance->cityCount);
    const TraceInput input = TraceInput::decode(
        model, instance, lengths != nullptr ? std::optional(lengths->references.front()) : std::nullopt,
        context);
    addFigures(input, "trace-", context);
    const ModelTrace& traced = *input.traced;
    addFile("attention.csv", formatTraceCsv(traced.trace, context));
    if (model.model.getConfig().model.isStepEncoder())
      addFile("tokens.csv", formatTraceCsv(traced.trace, context, TraceTable::Tokens));
    addFile("tour.csv", formatTourTable(*instance, traced.getTour()));
    addFile("tour.tour", encodeTsplibTour(*instance, traced.getTour(), model.name + " greedy"));
    bundle_.remarks.emplace_back(
        "The trace-* figures, the tour and the attention show the best checkpoint on the first validation "
        "instance.");
  }

  void addTestResults(const Config& config, const NamedModel& model, const ExecutionContext& context) {
    const std::vector<Instance> instances = generateRunTestSet(config);
    const auto comparison = std::make_shared<const Comparison>(
        runComparison({PolicyMethod{model.name, model.model}, SolverMethod{Solver::Nearest},
                       SolverMethod{Solver::Insertion}, SolverMethod{Solver::TwoOpt}},
                      instances, {toReferenceSource(config.evaluation.reference)}, context));
    std::string setName =
        fmt::format("the test set of {} instance{}", instances.size(), instances.size() == 1 ? "" : "s");
    if (!config.getTestSource().isSet()) setName += fmt::format(" of {} cities", config.problem.cityCount);
    addFigures(ComparisonInput{toQString("On " + setName), comparison}, "", context);
    addFigures(ToursInput{QObject::tr("On the first test instance"), comparison,
                          std::make_shared<const Instance>(instances.front())},
               "test-", context);
    bundle_.tables.push_back(makeComparisonTable(comparison->evaluations, comparison->references, setName));
    addFile("solutions.csv", formatSolutionsCsv(comparison->evaluations, comparison->references));
  }

  FigureOptions options_;
  Bundle bundle_;
};

}  // namespace

Bundle Bundle::load(const fs::path& directory, const FigureOptions& options,
                    const ExecutionContext& context) {
  if (SweepDirectory::isSweep(directory)) return BundleBuilder(options).buildForSweep(directory, context);
  if (RunDirectory::isRun(directory)) return BundleBuilder(options).buildForRun(directory, context);
  throw InputError("{}: is neither a run directory nor a sweep directory", directory.string());
}

}  // namespace tourlab::ui
