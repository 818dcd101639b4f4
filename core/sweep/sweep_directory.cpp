#include "core/sweep/sweep_directory.h"

#include <set>
#include <unordered_map>

#include "core/run/run_directory.h"
#include "core/support/directory_lock.h"
#include "core/support/files.h"
#include "core/sweep/spec_file.h"
#include "core/sweep/sweep_update.h"
#include "core/sweep/sweep_validation.h"

namespace tourlab {

namespace fs = std::filesystem;

SweepDirectory::SweepDirectory(fs::path path, SweepSpec spec)
    : path_(std::move(path)),
      spec_(std::move(spec)),
      combinedScores_(std::make_shared<const ScoresByName>(readCombinedScores(path_ / kCombinedScoresFile))) {
}

SweepDirectory SweepDirectory::create(const fs::path& path, const SweepSpec& spec) {
  SweepUpdate update(path, spec, SweepUpdate::IfExists::Reject);
  update.commit();
  return update.getSweep();
}

SweepDirectory SweepDirectory::open(const fs::path& path) {
  SweepDirectory sweep = openWithoutValidation(path);
  validateSweep(sweep, ValidationPurpose::Read);
  return sweep;
}

SweepDirectory SweepDirectory::openWithoutValidation(const fs::path& path) {
  if (!isSweep(path)) throw InputError("{}: is not a sweep directory: it has no sweep.toml", path.string());
  return {path, parseSweepSpec(readFile(getSpecPath(path)), getSpecPath(path).string())};
}

bool SweepDirectory::isSweep(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(getSpecPath(path), ignored);
}

std::string SweepDirectory::getName() const { return normalisePath(path_).filename().string(); }

RunScores SweepDirectory::readScores(const std::string& name) const {
  if (std::optional<RunScores> scores = RunScores::readFromFile(getScoresPath(name)))
    return std::move(*scores);
  const auto combined = combinedScores_->find(name);
  return combined == combinedScores_->end() ? RunScores() : combined->second;
}

void SweepDirectory::writeScores(const std::string& name, const RunScores& scores) const {
  createDirectories(path_ / kScoresDirectory);
  scores.writeToFile(getScoresPath(name));
}

std::vector<std::string> SweepDirectory::listStoredNames() const {
  std::set<std::string> names;
  for (const auto& [name, scores] : *combinedScores_) names.insert(name);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_ / kScoresDirectory, ignored)) {
    if (entry.path().extension() == ".json") names.insert(entry.path().stem());
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path_ / kRunsDirectory, ignored))
    names.insert(entry.path().filename());
  return {names.begin(), names.end()};
}

SweepSchedule SweepDirectory::readSchedule() const {
  return {spec_, [this](const std::string& name) { return readScores(name); }};
}

SweepSchedule SweepDirectory::readScheduleWithProgress(const SweepSchedule* previous) const {
  std::unordered_map<std::string_view, const RunScores*> completeScores;
  if (previous != nullptr) {
    for (const SweepRun& run : previous->runs) {
      if (run.scores.isComplete()) completeScores[run.name] = &run.scores;
    }
  }
  SweepSchedule schedule(spec_, [&](const std::string& name) {
    const auto found = completeScores.find(name);
    return found != completeScores.end() ? *found->second : readScores(name);
  });

  for (SweepRun& run : schedule.runs) {
    if (run.isPending()) readProgress(run);
  }
  return schedule;
}

void SweepDirectory::readProgress(SweepRun& run) const {
  const fs::path metricsPath = RunDirectory::getMetricsPath(getRunDirectory(run));
  if (std::error_code ignored; !fs::exists(metricsPath, ignored)) return;
  const bool isTraining = DirectoryLock::isHeld(getRunDirectory(run));

  try {
    const MetricsRow latestRow = readLatestMetrics(metricsPath);
    if (!isTraining && latestRow.step <= run.scores.stepCount) return;  // it waits for the next round
    run.status = isTraining ? SweepRun::Status::Training : SweepRun::Status::Interrupted;
    run.scores.stepCount = latestRow.step;
    run.scores.seconds = latestRow.seconds;
    if (latestRow.step > 0) run.scores.trainLength = latestRow.result.trainLength;
    run.scores.validationLength = latestRow.validationLength;
    run.scores.validationGap = latestRow.validationGap;
  } catch (const InputError&) {
    run.status = SweepRun::Status::Interrupted;  // resuming it reports the error
  }
}

void SweepDirectory::writeResults(const SweepSchedule& schedule) const {
  writeFileAtomically(path_ / kResultsFile, formatResultsCsv(schedule));
}

}  // namespace tourlab
