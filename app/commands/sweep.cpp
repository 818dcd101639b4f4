#include <fmt/ranges.h>

#include <algorithm>

#include "app/commands/commands.h"
#include "app/commands/sweep_analysis.h"
#include "app/output_options.h"
#include "app/settings.h"
#include "app/terminal.h"
#include "core/config/config_file.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "core/sweep/conclusions.h"
#include "core/sweep/estimate.h"
#include "core/sweep/run_groups.h"
#include "core/sweep/runner.h"
#include "core/sweep/slurm.h"
#include "core/sweep/slurm_task.h"
#include "core/sweep/spec_resolution.h"
#include "core/sweep/strategy.h"

namespace tourlab::app {
namespace {

// On a cluster each run is a separate job, which uses one core unless --threads is given.
int getCoreCountToFill(const Arguments& arguments) {
  return arguments.has("--slurm") ? 1 : ExecutionContext{parseCoreCount(arguments)}.getThreadCount();
}

std::optional<std::int64_t> parseSeedCount(const Arguments& arguments) {
  return arguments.has("--seeds") ? std::optional(arguments.getInteger("--seeds", 1, 1, kMaxSweepSeedCount))
                                  : std::nullopt;
}

std::vector<Axis> parseAxes(const Arguments& arguments) {
  std::vector<Axis> axes;
  for (const std::string& text : arguments.getAll("--vary")) {
    const std::size_t separator = text.find('=');
    if (separator == std::string::npos)
      throw InputError("--vary: expected KEY=A,B,C, got {}", quoteForMessage(text));
    const Axis& axis = axes.emplace_back(Axis::parse(text.substr(0, separator), text.substr(separator + 1)));
    arguments.rejectOptions({formatFlag(axis.key)}, "is both fixed and varied");
  }
  return axes;
}

// The settings of --config, overridden by the flags.
Settings readSettings(const Arguments& arguments) {
  if (!arguments.has("--config")) return parseSettingFlags(arguments);
  const std::string path = arguments.getString("--config");
  const Plan plan = parsePlan(readFile(path), path, parseSettingFlags(arguments));
  if (!plan.getEdits().empty() || plan.getInitialConfig().weightInitialisation != WeightInitialisation::Seed)
    throw InputError("{}: has edits or an origin, which the runs of a sweep cannot have", path);
  return listSettings(plan.getInitialConfig());
}

SweepSpec parseNewSpec(const Arguments& arguments) {
  SweepSpec spec;
  if (arguments.has("--study")) {
    const SweepStrategy& study = findStudy(arguments.getString("--study"));
    if (!study.getTraits().flagAxis.empty())
      arguments.rejectOptions({"--vary", "--config"}, "cannot be combined with this --study");
    spec = makeStrategySpec(study, readSettings(arguments));
  } else if (arguments.has("--vary") || arguments.has("--seeds")) {
    spec.settings = readSettings(arguments);
  } else {
    throw InputError("expected --vary KEY=A,B,C, --seeds K or --study NAME; see --help");
  }
  std::ranges::move(parseAxes(arguments), std::back_inserter(spec.axes));
  // An axis overrides the config file and the strategy's defaults.
  std::erase_if(spec.settings, [&](const auto& setting) { return spec.isVaried(setting.first); });
  spec.sampleCount = arguments.getInteger("--random", 0, 1, kMaxSweepRunCount);
  spec.halvingFactor = arguments.getInteger("--halving", 0, 2, 10);
  std::optional<std::int64_t> seedCount = parseSeedCount(arguments);
  if (!seedCount && !spec.isVaried("seed")) seedCount = findStrategy(spec).getTraits().defaultSeedCount;
  spec.extractSeeds(seedCount);
  return spec;
}

// The stored spec, with the seeds and axis values that the flags add.
SweepSpec parseExtendedSpec(const Arguments& arguments, SweepSpec spec) {
  std::vector<std::string> forbiddenOptions{"--out",    "--overwrite", "--study", "--vary",
                                            "--random", "--halving",   "--config"};
  for (const auto& [key, value] : parseSettingFlags(arguments)) {
    if (key == findStrategy(spec).getTraits().flagAxis) {
      spec.axes.front() =
          Axis::parse(key, spec.axes.front().formatValues() + "," + Axis::parse(key, value).formatValues());
    } else {
      forbiddenOptions.push_back(formatFlag(key));
    }
  }
  arguments.rejectOptions(
      forbiddenOptions,
      "cannot be combined with --resume, which can only add --seeds and a study's --cities");
  if (const auto count = parseSeedCount(arguments)) spec.extendSeeds(*count);
  return spec;
}

SbatchOptions parseSbatchFlags(const Arguments& arguments) {
  if (!arguments.has("--slurm")) arguments.rejectOptions({"--sbatch"}, "needs --slurm");
  std::vector<std::string> sbatchArguments;
  for (const std::string& line : arguments.getAll("--sbatch"))
    std::ranges::copy(splitArguments(line), std::back_inserter(sbatchArguments));
  return parseSbatchOptions(sbatchArguments);
}

void printReport(const SweepDirectory& sweep, const SweepSchedule& schedule) {
  printResult(formatResultsCsv(schedule));
  for (const SweepRun& run : schedule.runs) {
    if (run.status == SweepRun::Status::Failed)
      printNote(fmt::format("warning: {}: {}", run.name, run.scores.errorMessage));
  }
  const RunSet runs = getAllRuns(schedule);
  printFindings(sweep, schedule, runs,
                drawConclusions(schedule, runs, selectDefaultMetric(schedule.points.front().config)));
  if (findStrategy(schedule.spec).getTraits().hasTables)
    printNote("The tables are in " + (sweep.getPath() / SweepDirectory::kMarkdownTablesFile).string());
  if (std::ranges::none_of(schedule.runs, [](const SweepRun& run) { return run.scores.isComplete(); }))
    throw std::runtime_error("every run of the sweep failed");
}

void printDryRun(const std::optional<SweepDirectory>& storedSweep, const SweepSpec& spec, int coreCount) {
  const SweepSchedule schedule(spec, [&](const std::string& name) {
    return storedSweep ? storedSweep->readScores(name) : RunScores();
  });
  printResult(formatResultsCsv(schedule));
  printNote(estimateSweep(schedule, coreCount).formatSummary());
}

void runLocally(SweepUpdate& update, int coreCount) {
  const SweepDirectory& sweep = update.getSweep();
  const SweepEstimate initialEstimate = estimateSweep(sweep.readScheduleWithProgress(), coreCount);
  printNote(fmt::format("{}: {}", sweep.getName(), initialEstimate.formatSummary()));
  std::optional<ProgressDisplay> progress("sweep");
  SweepRunner runner(coreCount, [&](const SweepSchedule& schedule) {
    if (!progress->isDue()) return;
    const SweepEstimate estimate = estimateSweep(schedule, coreCount, initialEstimate.completedWork);
    progress->showProgress(
        estimate.completedFraction,
        fmt::format("{} of {}, about {} left", estimate.runCount - estimate.pendingRunCount,
                    formatQuantity(estimate.runCount, "run"), formatDuration(estimate.seconds)));
  });
  const std::stop_callback onInterruption(getInterruptToken(), [&] { runner.stop(); });
  try {
    const SweepSchedule schedule = runner.runAll(update);
    progress.reset();
    printReport(sweep, schedule);
  } catch (const Cancelled&) {
    throw std::runtime_error("Stopped. The sweep is saved; continue with: tourlab sweep --resume " +
                             quoteForShell(sweep.getPath().string()));
  }
}

void submitSweep(SweepUpdate& update, const SbatchOptions& options, int coreCount) {
  const SweepDirectory& sweep = update.getSweep();
  printNote("Estimate for this machine: " +
            estimateSweep(sweep.readScheduleWithProgress(), coreCount).formatSummary());
  // In the archive, the process's executable is the dynamic loader.
  const char* launcher =
      std::getenv("TOURLAB_LAUNCHER");  // NOLINT(concurrency-mt-unsafe): no thread sets variables
  const SlurmJobs jobs = submitToSlurm(
      update, std::filesystem::canonical(launcher != nullptr ? launcher : "/proc/self/exe"), options);
  printNote(fmt::format("Submitted. Follow it with `tourlab {}`, and stop it with `{}`.",
                        quoteForShell(sweep.getPath().string()), fmt::join(jobs.makeCancelCommand(), " ")));
}

void runSlurmTask(const std::filesystem::path& path, const SlurmTask& task) {
  const SweepDirectory sweep =
      task.stageIndex ? SweepDirectory::openWithoutValidation(path) : SweepDirectory::open(path);
  try {
    if (task.stageIndex) {
      runArrayTask(sweep, task, getInterruptToken());
    } else {
      printReport(sweep, collectSweepResults(sweep, {1, getInterruptToken()}));
    }
  } catch (const Cancelled&) {
    printResult(computeProgressKey(sweep, task) + "\n");
    throw;
  }
}

void runSweep(const Arguments& arguments) {
  if (runSweepAnalysis(arguments)) return;
  if (arguments.has("--slurm-task")) {
    runSlurmTask(arguments.getString("--resume"), SlurmTask::parse(arguments.getString("--slurm-task")));
    return;
  }
  const SbatchOptions sbatchOptions = parseSbatchFlags(arguments);
  const int coreCount = parseCoreCount(arguments);
  const bool isDryRun = arguments.has("--dry-run");
  std::optional<SweepDirectory> storedSweep;
  if (arguments.has("--resume")) {
    // SweepUpdate validates it under the lock.
    const std::string path = arguments.getString("--resume");
    storedSweep = isDryRun ? SweepDirectory::open(path) : SweepDirectory::openWithoutValidation(path);
  }
  const SweepSpec spec = resolveSweepSpec(
      storedSweep ? parseExtendedSpec(arguments, storedSweep->getSpec()) : parseNewSpec(arguments),
      getCoreCountToFill(arguments));
  if (isDryRun) {
    printDryRun(storedSweep, spec, coreCount);
    return;
  }
  const auto ifExists =
      arguments.has("--overwrite") ? SweepUpdate::IfExists::Replace : SweepUpdate::IfExists::Reject;
  SweepUpdate update = storedSweep ? SweepUpdate(*storedSweep, spec, {coreCount, getInterruptToken()})
                                   : SweepUpdate(arguments.getString("--out"), spec, ifExists);
  if (arguments.has("--slurm")) {
    submitSweep(update, sbatchOptions, coreCount);
  } else {
    runLocally(update, coreCount);
  }
}

}  // namespace

void addSweepCommand(Arguments& program) {
  Arguments& command =
      program.addCommand("sweep", "Train many runs in parallel, and compare their settings", runSweep);
  command.addOption("--out", "SWEEP", "The new sweep's directory")
      .addOption("--resume", "SWEEP", "Continue this sweep; --seeds, and a study's --cities, add to it")
      .addOption("--vary", "KEY=A,B,C",
                 "An axis: any parameter, or preset. A random search also takes KEY=MIN..MAX")
      .addOption("--seeds", "K", "Seeds for each setting, counted up from --seed (1; 3 for the study)")
      .addOption("--random", "N", "Draw N settings, instead of the whole grid")
      .addOption("--halving", "F", "Successive halving: after each round, 1 setting in F continues")
      .addOption("--study", "NAME",
                 fmt::format("A predefined study: {}. For thesis, --cities takes a list (10,20,50,100)",
                             fmt::join(listStudyNames(), ", ")))
      .addOption("--cores", "N", "The number of cores to use (all)")
      .addFlag("--dry-run", "List the runs, with their time and memory, and start nothing")
      .addFlag("--slurm", "Submit the runs to Slurm, as job arrays")
      .addOption("--sbatch", "OPTIONS",
                 "Passed on to sbatch, such as --sbatch='--time=30 -p short'; it may be repeated")
      .addOption("--slurm-task", "TASK", "Internal: runs one job of a submitted sweep", /*group=*/"");
  addSweepAnalysisOptions(command);
  addOverwriteFlag(command, "Replace an existing sweep at --out, deleting its runs");
  addSettingOptions(command);
}

}  // namespace tourlab::app
