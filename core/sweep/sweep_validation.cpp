#include "core/sweep/sweep_validation.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <unordered_set>

#include "core/config/parameters.h"
#include "core/data/instance_store.h"
#include "core/evaluation/validation.h"
#include "core/run/run_validation.h"

#include "core/support/text.h"
#include "core/sweep/strategy.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

bool isClose(double first, double second, double relativeTolerance) {
  return std::abs(first - second) <= relativeTolerance * std::abs(second);
}

[[noreturn]] void throwSpecMismatch(const fs::path& path, const std::string& mismatch) {
  throw InputError("{}: does not belong to this sweep.toml: {}; restore sweep.toml, or start a new sweep",
                   path.string(), mismatch);
}

void checkStoredConfig(const fs::path& path, const Config& stored, const Config& expected) {
  for (const Parameter* parameter : findDifferences(stored, expected)) {
    // A run stores the thread count that 0 resolved to.
    if (parameter->key == "threads" && expected.runtime.threads == 0) continue;
    throwSpecMismatch(path, fmt::format("{} is {}, expected {}", parameter->key,
                                        parameter->formatValue(stored), parameter->formatValue(expected)));
  }
}

void checkRunDirectory(const fs::path& path, const RunScores& scores, const Config& config) {
  const RunDirectory run = RunDirectory::open(path);
  const Plan& plan = run.getPlan();
  if (!plan.getEdits().empty() ||
      plan.getInitialConfig().weightInitialisation != WeightInitialisation::Seed) {
    throw InputError(
        "{}: was edited, trained further or forked outside the sweep, so it no longer matches its scores; "
        "move it out of the sweep directory",
        path.string());
  }
  checkStoredConfig(run.getConfigFile(), plan.getInitialConfig(), config);

  const std::optional<RunResult> result = scores.isComplete() ? run.readResult() : std::nullopt;
  if (!result) return;

  const double testLength = result->test ? result->test->length : 0;
  if (result->steps != scores.stepCount || !isClose(testLength, scores.testLength.value_or(0), 1e-9)) {
    throw InputError(
        "{}: has {} and test length {}, but the sweep's scores have {} and {}; delete the run's file "
        "in scores/ to recompute them",
        RunDirectory::getResultPath(path).string(), formatQuantity(result->steps, "step"), testLength,
        scores.stepCount, scores.testLength.value_or(0));
  }
}

void checkScores(const fs::path& path, const RunScores& scores, const Config& config,
                 std::span<const double> roundFractions) {
  if (!scores.hasTrainingResult()) return;
  if (!scores.settings.empty()) {
    const Settings settings(scores.settings.begin(), scores.settings.end());
    checkStoredConfig(path, prefixErrorsWithSource(path.string(), [&] { return makeConfig(settings); }),
                      config);
  }
  const bool endsAtStepBudget =
      scores.endStatus == RunResult::Status::Finished && config.stopping.seconds == 0;
  if (config.stopping.steps > 0 && (scores.stepCount > config.stopping.steps ||
                                    (endsAtStepBudget && scores.stepCount < config.stopping.steps)))
    throwSpecMismatch(path, fmt::format("steps is {}, expected {}", scores.stepCount, config.stopping.steps));
  if (std::max(scores.roundGaps.size(), scores.roundFractions.size()) > roundFractions.size() ||
      !std::equal(scores.roundFractions.begin(), scores.roundFractions.end(), roundFractions.begin()))
    throwSpecMismatch(path, "its halving rounds differ");
}

void checkResumable(const fs::path& path, const ExecutionContext& context) {
  try {
    const ValidatedRun run = validateRun(path, context.stopToken);
    if (run.isLastCheckpointLost && !(run.result && run.result->isComplete()))
      throw InputError("{}: is missing", run.directory.getLastCheckpointPath().string());
  } catch (const InputError& error) {
    throw InputError("{}; delete the run's directory to train it again", error.what());
  }
}

// Excludes the scores of solvers, and whatever the user keeps next to the runs.
bool isRunName(std::string_view name) {
  constexpr std::string_view kSeedPrefix = "seed=";
  const std::string_view lastField = name.substr(name.rfind(',') + 1);
  return lastField.starts_with(kSeedPrefix) && parseInteger(lastField.substr(kSeedPrefix.size()));
}

// Such runs show that an axis, a value or a seed was removed from the spec.
void rejectUnplannedRuns(const SweepDirectory& sweep, const SweepSchedule& schedule) {
  if (findStrategy(sweep.getSpec()).getTraits().design == SweepDesign::Adaptive) return;
  std::unordered_set<std::string_view> plannedNames;
  for (const SweepRun& run : schedule.runs) plannedNames.insert(run.name);
  for (const std::string& name : sweep.listStoredNames()) {
    if (!isRunName(name) || plannedNames.contains(name)) continue;
    if (!RunDirectory::isRun(sweep.getRunDirectory({name})) && !sweep.readScores(name).hasTrainingResult())
      continue;
    throw InputError(
        "{}: does not define the stored run {}; restore the file, or remove that run and its scores",
        SweepDirectory::getSpecPath(sweep.getPath()).string(), name);
  }
}

// A validation length and its gap imply the reference length, which identifies the validation set.
void checkValidationSets(const SweepDirectory& sweep, const SweepSchedule& schedule,
                         const ExecutionContext& context) {
  // The heuristic's lengths may differ slightly between versions.
  constexpr double kRelativeTolerance = 1e-3;
  std::map<std::pair<SweepPoint::Problem, std::int64_t>, double> referenceLengths;
  for (const SweepRun& run : schedule.runs) {
    const RunScores& scores = run.scores;
    if (!scores.hasTrainingResult() || !scores.settings.empty() || !scores.validationLength ||
        !scores.validationGap || RunDirectory::isRun(sweep.getRunDirectory(run)))
      continue;
    const SweepPoint& point = schedule.points[run.pointIndex];
    const auto [entry, isNew] =
        referenceLengths.try_emplace({point.getProblem(), point.config.evaluation.validationSize}, 0);
    if (isNew && point.config.evaluation.usesValidation())
      entry->second = computeReferenceLengths(point.config, context).referenceLength;
    const double impliedLength = *scores.validationLength / (1 + *scores.validationGap / 100);
    if (isClose(impliedLength, entry->second, kRelativeTolerance)) continue;
    throwSpecMismatch(
        sweep.getScoresPath(run.name),
        fmt::format("its validation reference length is {:.4f}, expected {:.4f} for cities = {} and "
                    "validation-size = {}",
                    impliedLength, entry->second, point.config.problem.cityCount,
                    point.config.evaluation.validationSize));
  }
}

// Empty if the run has not started, or does not use the data of the path parameter.
std::string readDataHash(const SweepDirectory& sweep, const SweepRun& run, const Parameter& parameter) {
  const auto stored = run.scores.settings.find(std::string(parameter.key).append(kHashKeySuffix));
  if (stored != run.scores.settings.end()) return stored->second;
  if (!RunDirectory::isRun(sweep.getRunDirectory(run))) return {};
  const RunDirectory directory = RunDirectory::open(sweep.getRunDirectory(run));
  return parameter.field.getSource(directory.getConfig()).hash;
}

// The hash that all runs share; empty if none has one. Throws InputError if two differ.
std::string readCommonDataHash(const SweepDirectory& sweep, const SweepSchedule& schedule,
                               const Parameter& parameter) {
  std::string commonHash;
  std::string_view firstRunName;
  for (const SweepRun& run : schedule.runs) {
    std::string hash = readDataHash(sweep, run, parameter);
    if (hash.empty() || hash == commonHash) continue;
    if (!commonHash.empty()) {
      throw InputError(
          "{}: {} changed during the sweep: its hash is {} for the run {}, and {} for the run {}; delete the "
          "directories and the scores of the runs with one of these hashes",
          sweep.getPath().string(), parameter.key, commonHash, firstRunName, hash, run.name);
    }
    commonHash = std::move(hash);
    firstRunName = run.name;
  }
  return commonHash;
}

}  // namespace

void validateSweepData(const SweepDirectory& sweep, const SweepSchedule& schedule,
                       ValidationPurpose purpose) {
  const Config config = makeConfig(sweep.getSpec().settings);
  for (const Parameter& parameter : listParameters()) {
    if (!parameter.isPath() || !parameter.field.getSource(config).isSet()) continue;
    const std::string storedHash = readCommonDataHash(sweep, schedule, parameter);
    if (purpose == ValidationPurpose::Read || storedHash.empty()) continue;
    const std::string path = parameter.formatValue(config);
    const std::string currentHash =
        prefixErrorsWithSource(parameter.key, [&] { return computeDataHash(path); });
    if (currentHash == storedHash) continue;
    throw InputError(
        "{}: {} has changed since the sweep's runs were created: its hash was {}, and is now {}; restore it, "
        "or start a new sweep",
        parameter.key, path, storedHash, currentHash);
  }
}

void validateSweepRun(const SweepDirectory& sweep, const SweepSchedule& schedule, const SweepRun& run) {
  const Config config = schedule.getConfig(run);
  if (RunDirectory::isRun(sweep.getRunDirectory(run)))
    checkRunDirectory(sweep.getRunDirectory(run), run.scores, config);
  checkScores(sweep.getScoresPath(run.name), run.scores, config, schedule.roundFractions);
}

void validateSweep(const SweepDirectory& sweep, ValidationPurpose purpose, const ExecutionContext& context) {
  const SweepSchedule schedule = sweep.readSchedule();
  for (const SweepRun& run : schedule.runs) validateSweepRun(sweep, schedule, run);
  rejectUnplannedRuns(sweep, schedule);
  validateSweepData(sweep, schedule, purpose);
  if (purpose == ValidationPurpose::Read) return;
  for (const SweepRun& run : schedule.runs) {
    if (!run.scores.endStatus && run.status != SweepRun::Status::Pruned &&
        RunDirectory::isRun(sweep.getRunDirectory(run)))
      checkResumable(sweep.getRunDirectory(run), context);
  }
  checkValidationSets(sweep, schedule, context);
}

}  // namespace tourlab
