#include "core/sweep/generalisation.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/evaluation/comparison.h"
#include "core/formats/csv_cells.h"
#include "core/run/model_source.h"
#include "core/run/run_directory.h"
#include "core/support/files.h"
#include "core/support/names.h"
#include "core/support/statistics.h"
#include "core/sweep/captions.h"
#include "core/sweep/results_csv.h"
#include "core/sweep/setting_groups.h"

namespace tourlab {
namespace {

std::string identifyModel(const SweepRun& run) {
  return fmt::format("{} {}", run.scores.stepCount, run.scores.trainLength.value_or(0));
}

std::optional<double> findValue(const std::map<std::string, double>& values, const std::string& key) {
  const auto found = values.find(key);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

std::string formatDistributions(const TestSets& sets) {
  std::vector<std::string_view> names;
  for (const Distribution distribution : sets.distributions)
    names.push_back(getEnumName(kDistributionNames, distribution));
  return fmt::to_string(fmt::join(names, ","));
}

}  // namespace

TestSets TestSets::parse(std::string_view cityCounts, std::string_view distributions,
                         std::int64_t instanceCount) {
  TestSets sets{.instanceCount = instanceCount};
  for (const std::string& value : Axis::parse("cities", cityCounts).values)
    sets.cityCounts.push_back(parseInteger(value).value());
  if (sets.cityCounts.empty()) throw InputError("cities: expected a list of values, not a range");
  std::ranges::sort(sets.cityCounts);
  checkSetSize(instanceCount, instanceCount * sets.cityCounts.back());
  for (const std::string& value : Axis::parse("distribution", distributions).values)
    sets.distributions.push_back(parseName<Distribution>(kDistributionNames, value, "distribution"));
  return sets;
}

std::vector<SweepPoint::Problem> TestSets::listProblems() const {
  std::vector<SweepPoint::Problem> problems;
  for (const Distribution distribution : distributions) {
    for (const std::int64_t cityCount : cityCounts) problems.emplace_back(cityCount, distribution);
  }
  return problems;
}

Generalisation Generalisation::read(const SweepDirectory& sweep) {
  const std::filesystem::path path = sweep.getPath() / SweepDirectory::kGeneralisationFile;
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return {};
  try {
    const auto json = nlohmann::json::parse(readFile(path));
    Generalisation stored;
    stored.sets_ =
        TestSets::parse(json.at("cities").get<std::string>(), json.at("distributions").get<std::string>(),
                        std::clamp<std::int64_t>(json.at("instances"), 1, kMaxInstances));
    stored.nearestGaps_ = json.at("nearest_gaps").get<GapsBySet>();
    for (const auto& run : json.at("runs").items())
      stored.runs_[run.key()] = {run.value().at("model"), run.value().at("gaps").get<GapsBySet>()};
    return stored;
  } catch (const std::exception&) {
    return {};
  }
}

void Generalisation::write(const SweepDirectory& sweep) const {
  nlohmann::json json{{"cities", fmt::to_string(fmt::join(sets_.cityCounts, ","))},
                      {"distributions", formatDistributions(sets_)},
                      {"instances", sets_.instanceCount},
                      {"nearest_gaps", nearestGaps_},
                      {"runs", nlohmann::json::object()}};
  for (const auto& [name, run] : runs_) json["runs"][name] = {{"model", run.modelId}, {"gaps", run.gaps}};
  writeFileAtomically(sweep.getPath() / SweepDirectory::kGeneralisationFile, json.dump(2) + '\n');
}

std::string Generalisation::makeSetName(const SweepPoint::Problem& problem) const {
  return fmt::format("distribution={},cities={},instances={}",
                     getEnumName(kDistributionNames, problem.second), problem.first, sets_.instanceCount);
}

Generalisation Generalisation::update(const SweepDirectory& sweep, const SweepSchedule& schedule,
                                      const RunSet& runs, const TestSets& sets,
                                      const ExecutionContext& context) {
  Generalisation scores = read(sweep);
  const TestSets previousSets = scores.isEmpty() ? sets : scores.sets_;
  try {
    scores.scoreRuns(sweep, schedule, runs, sets, context);
  } catch (const Cancelled&) {
    scores.sets_ = previousSets;
    scores.write(sweep);
    throw;
  }
  scores.write(sweep);
  return scores;
}

void Generalisation::scoreRuns(const SweepDirectory& sweep, const SweepSchedule& schedule, const RunSet& runs,
                               const TestSets& sets, const ExecutionContext& context) {
  sets_ = sets;
  const std::vector<SweepPoint::Problem> problems = sets_.listProblems();
  for (std::size_t i = 0; i < problems.size(); ++i) {
    std::vector<const SweepRun*> missingRuns;
    for (const std::size_t index : runs) {
      const SweepRun& run = schedule.runs[index];
      if (run.scores.isComplete() && !findGap(run, problems[i]) &&
          RunDirectory::isRun(sweep.getRunDirectory(run)))
        missingRuns.push_back(&run);
    }
    if (missingRuns.empty()) continue;
    const ExecutionContext setContext = context.makePartContext(i, problems.size());
    const std::size_t partCount = missingRuns.size() + 1;
    const std::vector<Instance> instances = generateTestSet(
        {problems[i].second, problems[i].first, sets_.instanceCount, Config().evaluation.testSeed});
    const Comparison nearest = runComparison({SolverMethod{Solver::Nearest}}, instances,
                                             {ReferenceSource::Lk}, setContext.makePartContext(0, partCount));
    const auto computeGap = [&](const Evaluation& evaluation) {
      return summariseEvaluation(evaluation, nearest.references).meanGap.value();
    };
    const std::string setName = makeSetName(problems[i]);
    nearestGaps_[setName] = computeGap(nearest.evaluations.front());
    for (std::size_t part = 1; const SweepRun* run : missingRuns) {
      const PolicyMethod method{run->name, ModelSource::fromRun(sweep.getRunDirectory(*run)).load().model};
      const double gap =
          computeGap(evaluateMethod(method, instances, setContext.makePartContext(part++, partCount)));
      RunGaps& stored = runs_[run->name];
      if (stored.modelId != identifyModel(*run)) stored = {identifyModel(*run), {}};
      stored.gaps[setName] = gap;
    }
  }
  if (std::ranges::none_of(runs, [&](std::size_t run) { return hasGaps(schedule.runs[run]); }))
    throw InputError("{}: has no finished run with a checkpoint to score", sweep.getPath().string());
}

std::optional<double> Generalisation::findGap(const SweepRun& run, const SweepPoint::Problem& problem) const {
  const auto found = runs_.find(run.name);
  if (found == runs_.end() || found->second.modelId != identifyModel(run)) return std::nullopt;
  return findValue(found->second.gaps, makeSetName(problem));
}

bool Generalisation::hasGaps(const SweepRun& run) const {
  return runs_.contains(run.name) && std::ranges::all_of(sets_.listProblems(), [&](const auto& problem) {
           return findGap(run, problem).has_value();
         });
}

std::optional<double> Generalisation::findNearestGap(const SweepPoint::Problem& problem) const {
  return findValue(nearestGaps_, makeSetName(problem));
}

std::vector<double> Generalisation::computeSeedMeans(const SweepSchedule& schedule, const RunSet& runs,
                                                     const SweepPoint::Problem& problem) const {
  std::vector<double> means;
  for (const RunSet& seedRuns : groupByCompleteSeed(schedule, runs)) {
    std::vector<double> gaps;
    for (const std::size_t run : seedRuns) gaps.push_back(findGap(schedule.runs[run], problem).value());
    means.push_back(computeMean(gaps));
  }
  return means;
}

SettingGroups Generalisation::groupRuns(const SweepSchedule& schedule, const RunSet& runs,
                                        std::optional<std::size_t> groupKey) const {
  return groupSettings(schedule, runs, groupKey, [this](const SweepRun& run) { return hasGaps(run); });
}

ResultTable Generalisation::makeTable(const SweepSchedule& schedule, const RunSet& runs,
                                      std::optional<std::size_t> groupKey) const {
  const SettingGroups grouped = groupRuns(schedule, runs, groupKey);
  const std::vector<SweepPoint::Problem> problems = sets_.listProblems();
  ResultTable table{
      "generalisation",
      fmt::format("The gap (%) to the lk heuristic of greedy tours, on {} of each distribution and "
                  "number of cities.{}{}",
                  formatCountOf(sets_.instanceCount, "instance"), grouped.note,
                  describeSubset(schedule, runs)),
      {groupKey ? schedule.keys[*groupKey] : "setting"}};
  std::vector<ResultCell> nearestRow{{"nearest neighbour"}};
  for (const SweepPoint::Problem& problem : problems) {
    table.columns.push_back(
        fmt::format("{} {}", getEnumName(kDistributionNames, problem.second), problem.first));
    nearestRow.push_back(ResultCell::fromNumber(findNearestGap(problem), 2));
  }
  for (const Level& group : grouped.groups) {
    std::vector<ResultCell>& row = table.rows.emplace_back(1, ResultCell{group.label});
    for (const SweepPoint::Problem& problem : problems) {
      const std::vector<double> means = computeSeedMeans(schedule, group.runs, problem);
      row.push_back(ResultCell::fromNumber(means.empty() ? std::nullopt : std::optional(computeMean(means)),
                                           2, computeMeanInterval95(means)));
    }
  }
  table.rows.push_back(std::move(nearestRow));
  completeCaption(table, schedule, runs, {.describesReference = false});
  return table;
}

std::string Generalisation::formatCsv(const SweepSchedule& schedule, const RunSet& runs) const {
  std::string csv =
      formatKeyHeadings(schedule) +
      "test_distribution,test_cities,instances,seeds,gap_percent,gap_interval95,nearest_gap_percent\n";
  for (const Level& group : groupRuns(schedule, runs, {}).groups) {
    if (group.runs.empty()) continue;
    for (const SweepPoint::Problem& problem : sets_.listProblems()) {
      for (std::size_t key = 0; key < schedule.keys.size(); ++key)
        csv += schedule.getValue(group.runs.front(), key) + ",";
      const std::vector<double> means = computeSeedMeans(schedule, group.runs, problem);
      csv += fmt::format("{},{},{},{},{},{},{}\n", getEnumName(kDistributionNames, problem.second),
                         problem.first, sets_.instanceCount, means.size(), computeMean(means),
                         formatCsvNumber(computeMeanInterval95(means)),
                         formatCsvNumber(findNearestGap(problem)));
    }
  }
  return csv;
}

}  // namespace tourlab
