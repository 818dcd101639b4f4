#include "app/commands/commands.h"
#include "app/output_options.h"
#include "app/settings.h"
#include "app/terminal.h"
#include "core/analysis/diagnosis.h"
#include "core/config/config_file.h"
#include "core/config/parameters.h"
#include "core/run/model_source.h"
#include "core/run/run_validation.h"
#include "core/support/files.h"
#include "core/training/resuming.h"
#include "core/training/run_replacement.h"
#include "core/training/training.h"

namespace tourlab::app {
namespace {

// Flags override the config file, which overrides the preset. Without either, a fork uses its origin's
// config.
RunDirectory createRun(const Arguments& arguments) {
  const Settings flags = parseSettingFlags(arguments);
  std::optional<NamedModel> origin;
  if (arguments.has("--from")) origin = ModelSource::parse(arguments.getString("--from")).load();
  Plan plan = origin && !arguments.has("--preset") ? applySettings(makeForkConfig(origin->model), flags)
                                                   : makeConfig(flags);
  if (arguments.has("--config")) {
    const std::filesystem::path file = arguments.getString("--config");
    plan = parsePlan(readFile(file), file.string(), flags);
    if (!origin && plan.getInitialConfig().weightInitialisation != WeightInitialisation::Seed) {
      const std::filesystem::path runDirectory = normalisePath(file).parent_path();
      if (RunDirectory::isRun(runDirectory)) origin = validateRun(runDirectory).directory.loadOrigin();
      if (!origin)
        throw InputError("{}: is the config of a fork; give the initial weights with --from", file.string());
    }
  }
  const std::filesystem::path directory = arguments.getString("--out");
  requireStandaloneRun(directory);
  return arguments.has("--overwrite") ? createOrReplaceRun(directory, plan, origin)
                                      : RunDirectory::create(directory, plan, origin);
}

// The run is still the one that config.toml describes, so these are not errors.
void warnAboutUnusedParameters(const Settings& flags, const Config& config) {
  for (const auto& [key, value] : flags) {
    if (key != "preset" && !findParameter(key).isApplicable(config))
      printNote(fmt::format("warning: {} has no effect with the other settings", key));
  }
}

RunDirectory openRun(const Arguments& arguments) {
  std::vector<std::string> forbiddenOptions{"--out", "--preset", "--config", "--from"};
  for (const Parameter& parameter : listParameters()) {
    if (!parameter.isLive()) forbiddenOptions.push_back(formatFlag(parameter.key));
  }
  arguments.rejectOptions(forbiddenOptions,
                          "cannot change with --resume; fork the run with --out NEW --from RUN");
  arguments.rejectOptions({"--overwrite"}, "replaces the run at --out, so it cannot be used with --resume");
  return RunDirectory::open(arguments.getString("--resume"));
}

RunResult trainWithProgress(const RunDirectory& run, const Settings& changes) {
  TrainingControl control;
  const std::stop_callback onInterruption(getInterruptToken(), [&] { control.stop(); });
  Config budgetConfig = run.getConfig();
  ProgressDisplay trainingDisplay("train");
  std::optional<ProgressDisplay> testDisplay;
  std::optional<double> gap;

  TrainingObserver observer;
  observer.onEdited = [&](const RunDirectory& edited, const auto& /*error*/) {
    budgetConfig = edited.getConfig();
  };
  observer.onStep = [&](const MetricsRow& row, const Learner&) {
    if (row.validationLength) gap = row.validationGap;
    if (!trainingDisplay.isDue()) return;
    const double budgetFraction = computeBudgetFraction(budgetConfig.stopping, row.step, row.seconds);
    trainingDisplay.showProgress(
        budgetFraction, fmt::format("step {}, length {:.3f}{}, {:.0f} s left", row.step,
                                    row.result.trainLength, gap ? fmt::format(", gap {:.1f}%", *gap) : "",
                                    row.seconds * std::max(0.0, 1 - budgetFraction) / budgetFraction));
  };
  observer.onTesting = [&](double fraction) {
    trainingDisplay.clear();
    if (!testDisplay) testDisplay.emplace("test");
    testDisplay->showProgress(fraction);
  };
  return trainStandaloneRun(run.getPath(), control, observer, changes);
}

void runTrain(const Arguments& arguments) {
  const bool isResume = arguments.has("--resume");
  const RunDirectory run = isResume ? openRun(arguments) : createRun(arguments);
  const Settings flags = parseSettingFlags(arguments);
  warnAboutUnusedParameters(
      flags, isResume ? applySettings(run.getConfig(), flags) : run.getPlan().getInitialConfig());
  const RunResult result = trainWithProgress(run, isResume ? flags : Settings());
  if (result.status == RunResult::Status::Interrupted) {
    throw std::runtime_error(fmt::format("{} It is saved; continue with: tourlab train --resume {}",
                                         result.formatSummary(), quoteForShell(run.getPath().string())));
  }
  if (!result.isComplete()) throw std::runtime_error(result.formatSummary());
  printNote(run.getLabel() + ": " + result.formatSummary());
  const std::string advice = diagnoseRun(RunDirectory::open(run.getPath()), getInterruptToken());
  if (!advice.empty()) printNote("warning: " + advice);
}

}  // namespace

void addTrainCommand(Arguments& program) {
  Arguments& command =
      program.addCommand("train", "Train a policy, and save the run in a directory", runTrain);
  command.addOption("--out", "RUN", "The new run's directory")
      .addOption("--resume", "RUN",
                 "Continue this run, with any live parameters changed; --steps counts from its start")
      .addOption("--from", "M", "Fork: start from the weights of this run, checkpoint or bundled model");
  addOverwriteFlag(command, "Replace the run at --out if it exists");
  addSettingOptions(command);
}

}  // namespace tourlab::app
