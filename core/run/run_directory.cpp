#include "core/run/run_directory.h"

#include <sys/stat.h>

#include <algorithm>

#include "core/config/config_file.h"
#include "core/neural/requirements.h"
#include "core/run/edit_log.h"
#include "core/run/tensorboard_writer.h"
#include "core/support/directory_lock.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/random.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEditsFile = "edits.csv";
constexpr const char* kOriginFile = "origin.safetensors";
constexpr std::string_view kStepPrefix = "step-";
constexpr std::string_view kStageBestPrefix = "best-until-";

std::optional<std::int64_t> parseCheckpointStep(const fs::path& file, std::string_view prefix) {
  const std::string stem = file.stem().string();
  if (file.extension() != ".safetensors" || !stem.starts_with(prefix)) return std::nullopt;
  return parseInteger(stem.substr(prefix.size()));
}

// A replaced file has another inode, and an appended one another size.
std::uint64_t computeRevision(std::initializer_list<fs::path> files) {
  std::uint64_t revision = 0;
  for (const fs::path& file : files) {
    struct stat status{};
    stat(file.c_str(), &status);
    revision = mixHash(mixHash(mixHash(revision, status.st_ino), status.st_size), status.st_mtim.tv_nsec);
  }
  return revision;
}

// Empty `content` deletes the file.
void updateFile(const fs::path& path, const std::string& content, FileRollback& rollback) {
  if (content.empty()) {
    rollback.removePath(path);
  } else if (!fs::exists(path) || readFile(path) != content) {
    rollback.backUpFile(path);
    writeFileAtomically(path, content);
  }
}

// Ignores the files that a process leaves if it is killed before writing config.toml.
bool isUnusedDirectory(const fs::path& directory) {
  return std::ranges::all_of(
      fs::recursive_directory_iterator(directory), [](const fs::directory_entry& entry) {
        const fs::path name = entry.path().filename();
        return isPartialFile(name) || DirectoryLock::isLeaseFile(name) ||
               (entry.is_directory()
                    ? name == "checkpoints"
                    : name == kOriginFile && entry.path().parent_path().filename() == "checkpoints");
      });
}

}  // namespace

RunDirectory RunDirectory::create(const fs::path& path, const Plan& plan,
                                  const std::optional<NamedModel>& origin) {
  Config start = plan.getInitialConfig();
  start.runtime.threads = start.runtime.getThreadCount();
  start.weightInitialisation = !origin ? WeightInitialisation::Seed
                               : origin->model.getConfig().usesImitation()
                                   ? WeightInitialisation::ImitationFork
                                   : WeightInitialisation::Fork;
  checkConfig(start);
  RunDirectory run(path, plan.replaceInitialConfig(recordDataHashes(start), {}),
                   {.forkedFrom = origin ? origin->name : ""});
  run.plan_.checkEachConfig(checkTrainable);
  if (origin) checkForkable(start, origin->model.getConfig());

  const auto requireUnused = [&](bool isUnused) {
    if (isUnused) return;
    if (!isRun(path))
      throw InputError("{}: already exists and is not a run directory; choose another path", path.string());
    throw InputError(
        "{}: already exists; choose another directory, use --resume, or add --overwrite to replace the run",
        path.string());
  };
  std::error_code error;
  requireUnused(!fs::exists(path, error) || (fs::is_directory(path) && isUnusedDirectory(path)));
  FileRollback directoryRollback;
  directoryRollback.makeDirectory(path);
  // If two processes race for one directory, the second finds the first one's config.
  const DirectoryLock lock(path);
  requireUnused(!isRun(path));
  FileRollback rollback;
  rollback.makeDirectory(run.getCheckpointDirectory());
  if (origin) updateFile(run.getOriginCheckpointPath(), encodeSafetensors(origin->model.save()), rollback);
  run.writePlan(rollback);
  if (origin) run.labels_.write(path);
  rollback.commit();
  directoryRollback.commit();
  return run;
}

RunDirectory RunDirectory::open(const fs::path& path) {
  if (!isRun(path)) throw InputError("{}: is not a run directory: it has no config.toml", path.string());
  const std::string toml = readFile(getConfigPath(path));
  Plan plan = parseStoredPlan(toml, getConfigPath(path).string());
  const bool isFormat1 = toml.starts_with("format = 1\n");
  if (isFormat1) {
    const std::vector<EditRecord> edits = readEditLog(path / kEditsFile);
    plan = prefixErrorsWithSource((path / kEditsFile).string(),
                                  [&] { return migrateFormat1Plan(plan.getInitialConfig(), edits); });
  }
  RunDirectory run(path, std::move(plan), RunLabels::read(path));
  run.isFormat1_ = isFormat1;
  return run;
}

bool RunDirectory::isRun(const fs::path& path) {
  std::error_code ignoredError;
  return fs::exists(getConfigPath(path), ignoredError);
}

std::string RunDirectory::getName() const {
  return labels_.name.empty() ? normalisePath(path_).filename().string() : labels_.name;
}

std::string RunDirectory::formatStepLabel(std::int64_t step) const {
  return fmt::format("{} after {}", getLabel(), formatQuantity(step, "step"));
}

RunDirectory RunDirectory::applyEdits(std::int64_t afterStep, const Settings& changes) const {
  RunDirectory edited = *this;
  edited.plan_.addEdits(afterStep, changes);
  if (edited.plan_ == plan_) return edited;
  edited.plan_.checkEachConfig(checkTrainable);
  edited.config_ = edited.plan_.getFinalConfig();
  edited.isFormat1_ = false;
  return edited;
}

void RunDirectory::writePlan(FileRollback& rollback) const {
  // Superseded edits leave edits.csv first, so `checkEditLog` passes after a kill between any two writes.
  std::vector<EditRecord> logged = readEditLog(path_ / kEditsFile);
  if (std::erase_if(logged, [&](const EditRecord& edit) { return !containsEdit(plan_, edit); }) > 0)
    updateFile(path_ / kEditsFile, formatEditLog(logged), rollback);
  updateFile(getConfigFile(), formatPlan(plan_), rollback);
  updateEditLog(rollback);
}

void RunDirectory::updateEditLog(FileRollback& rollback) const {
  if (!isFormat1_) updateFile(path_ / kEditsFile, formatEditLog(describeEdits(plan_)), rollback);
}

void RunDirectory::checkEditLog() const {
  if (isFormat1_) return;  // the plan was reconstructed from edits.csv
  for (const EditRecord& edit : readEditLog(path_ / kEditsFile)) {
    if (containsEdit(plan_, edit)) continue;
    throw InputError(
        "{}: is truncated or was changed: it lacks the edit {} = {} after step {}, which edits.csv lists; "
        "restore it, or delete edits.csv if the change is intended",
        getConfigFile().string(), edit.key, edit.newValue, edit.afterStep);
  }
}

fs::path RunDirectory::getStageBestCheckpointPath(std::int64_t step) const {
  return getCheckpointDirectory() / fmt::format("{}{:09}.safetensors", kStageBestPrefix, step);
}

fs::path RunDirectory::getStepCheckpointPath(std::int64_t step) const {
  return getCheckpointDirectory() / fmt::format("{}{:09}.safetensors", kStepPrefix, step);
}

std::vector<std::int64_t> RunDirectory::listCheckpointSteps() const {
  std::vector<std::int64_t> steps;
  std::error_code ignoredError;
  for (const auto& entry : fs::directory_iterator(getCheckpointDirectory(), ignoredError)) {
    const auto step = parseCheckpointStep(entry.path(), kStepPrefix);
    if (step && entry.path() == getStepCheckpointPath(*step)) steps.push_back(*step);
  }
  std::ranges::sort(steps);
  return steps;
}

std::vector<fs::path> RunDirectory::listCheckpoints() const {
  std::vector<fs::path> files{getBestCheckpointPath(), getLastCheckpointPath()};
  for (const std::int64_t start : plan_.listStageStarts())
    files.push_back(getStageBestCheckpointPath(start - 1));
  for (const std::int64_t step : listCheckpointSteps()) files.push_back(getStepCheckpointPath(step));
  std::erase_if(files, [](const fs::path& file) { return !fs::exists(file); });
  return files;
}

std::vector<std::int64_t> selectStepsToPrune(std::vector<std::int64_t> steps, std::size_t maxCount) {
  std::vector<std::int64_t> prunedSteps;
  while (steps.size() > std::max<std::size_t>(2, maxCount)) {
    const auto computeRatioWithout = [&](std::size_t i) {
      return static_cast<double>(steps[i + 1] + 1) / static_cast<double>(steps[i - 1] + 1);
    };
    std::size_t minIndex = 1;
    for (std::size_t i = 2; i + 1 < steps.size(); ++i)
      minIndex = computeRatioWithout(i) < computeRatioWithout(minIndex) ? i : minIndex;
    prunedSteps.push_back(steps[minIndex]);
    steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(minIndex));
  }
  return prunedSteps;
}

std::vector<fs::path> RunDirectory::pruneCheckpoints() const {
  constexpr std::uintmax_t kMaxBytes = 150'000'000;
  constexpr std::uintmax_t kMaxCheckpointCount = 100;
  const std::vector<std::int64_t> steps = listCheckpointSteps();
  if (steps.empty()) return {};
  const std::uintmax_t maxCount =
      std::min(kMaxCheckpointCount, kMaxBytes / fs::file_size(getStepCheckpointPath(steps.back())));
  std::vector<fs::path> removed;
  for (const std::int64_t step : selectStepsToPrune(steps, maxCount))
    fs::remove(removed.emplace_back(getStepCheckpointPath(step)));
  return removed;
}

void RunDirectory::removePartialFiles() const {
  for (const fs::path& directory : {path_, getCheckpointDirectory()}) {
    std::error_code ignoredError;
    for (const auto& entry : fs::directory_iterator(directory, ignoredError)) {
      if (isPartialFile(entry.path())) fs::remove_all(entry.path());
    }
  }
}

std::vector<fs::path> RunDirectory::listRunFiles(const fs::path& directory) {
  const RunDirectory run(directory, {}, {});
  std::vector<fs::path> files{run.getOriginCheckpointPath(), run.getConfigFile(), directory / kEditsFile,
                              RunLabels::getFilePath(directory), run.getMetricsFile()};
  std::error_code ignoredError;
  for (const auto& entry : fs::directory_iterator(run.getCheckpointDirectory(), ignoredError)) {
    if (parseCheckpointStep(entry.path(), kStepPrefix) || parseCheckpointStep(entry.path(), kStageBestPrefix))
      files.push_back(entry.path());
  }
  std::ranges::copy(TensorBoardWriter::listEventFiles(directory), std::back_inserter(files));
  files.insert(files.end(),
               {run.getLastCheckpointPath(), run.getBestCheckpointPath(), getResultPath(directory)});
  std::erase_if(files, [](const fs::path& file) { return !fs::exists(file); });
  for (fs::path& file : files) file = file.lexically_relative(directory);
  return files;
}

std::uint64_t RunDirectory::computeSummaryRevision(const fs::path& directory) {
  return computeRevision({getConfigPath(directory), getMetricsPath(directory), getResultPath(directory),
                          RunLabels::getFilePath(directory)});
}

std::uint64_t RunDirectory::computeCheckpointRevision(const fs::path& directory) {
  const RunDirectory run(directory, {}, {});
  return computeRevision({run.getConfigFile(), directory / kEditsFile, getResultPath(directory),
                          run.getLastCheckpointPath(), run.getBestCheckpointPath()});
}

std::optional<NamedModel> RunDirectory::loadOrigin() const {
  if (config_.weightInitialisation == WeightInitialisation::Seed) return std::nullopt;
  return NamedModel{labels_.forkedFrom, Model(readSafetensors(getOriginCheckpointPath()))};
}

std::optional<RunResult> RunDirectory::readResult() const {
  const fs::path file = getResultPath(path_);
  return fs::exists(file) ? std::optional(RunResult::fromToml(readFile(file), file.string())) : std::nullopt;
}

void RunDirectory::writeResult(const RunResult& result) const {
  writeFileAtomically(getResultPath(path_), result.toToml());
}

}  // namespace tourlab
