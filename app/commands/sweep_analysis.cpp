#include "app/commands/sweep_analysis.h"

#include <fmt/ranges.h>

#include "app/settings.h"
#include "app/terminal.h"
#include "core/support/error.h"
#include "core/support/names.h"
#include "core/sweep/generalisation.h"
#include "core/sweep/run_groups.h"
#include "core/sweep/sweep_report.h"

namespace tourlab::app {
namespace {

RunSet parseRunFilter(const Arguments& arguments, const SweepSchedule& schedule) {
  return prefixErrorsWithSource("--only", [&] {
    return filterRuns(schedule, fmt::to_string(fmt::join(arguments.getAll("--only"), " ")));
  });
}

void reportConclusions(const Arguments& arguments) {
  const SweepDirectory sweep = SweepDirectory::open(arguments.getString("--report"));
  const SweepSchedule schedule = sweep.readScheduleWithProgress();
  const RunSet runs = parseRunFilter(arguments, schedule);
  const std::vector<AxisConclusion> conclusions = drawConclusions(
      schedule, runs,
      arguments.has("--outcome")
          ? parseName<SweepMetric>(kSweepMetricKeys, arguments.getString("--outcome"), "--outcome")
          : selectDefaultMetric(schedule.points.front().config));
  printResult(formatDifferencesCsv(conclusions));
  printFindings(sweep, schedule, runs, conclusions);
}

void scoreGeneralisation(const Arguments& arguments) {
  const SweepDirectory sweep = SweepDirectory::open(arguments.getString("--score"));
  const SweepSchedule schedule = sweep.readSchedule();
  const RunSet runs = parseRunFilter(arguments, schedule);
  const auto getList = [&](const std::string& option, const char* defaultValue) {
    return arguments.has(option) ? fmt::to_string(fmt::join(arguments.getAll(option), ",")) : defaultValue;
  };
  const TestSets sets = TestSets::parse(
      getList("--test-cities", TestSets::kDefaultCityCounts),
      getList("--test-distributions", TestSets::kDefaultDistributions),
      arguments.getInteger("--test-count", TestSets::kDefaultInstanceCount, 1, kMaxInstances));
  ProgressDisplay progress("score");
  const Generalisation scores = Generalisation::update(
      sweep, schedule, runs, sets, {parseCoreCount(arguments), getInterruptToken(), [&](double fraction) {
                                      progress.showProgress(fraction);
                                    }});
  progress.clear();
  printResult(scores.formatCsv(schedule, runs));
  printNote(scores.makeTable(schedule, runs, selectDefaultGroupKey(schedule, runs)).toMarkdown());
}

}  // namespace

int parseCoreCount(const Arguments& arguments) {
  return static_cast<int>(arguments.getInteger("--cores", 0, 0, 4096));
}

void printFindings(const SweepDirectory& sweep, const SweepSchedule& schedule, const RunSet& runs,
                   std::span<const AxisConclusion> conclusions) {
  SweepHistory history;
  history.update(sweep, schedule, {1, getInterruptToken()});
  for (const std::string& paragraph : listFindings(schedule, runs, conclusions, history))
    printNote(paragraph);
}

bool runSweepAnalysis(const Arguments& arguments) {
  const bool isReport = arguments.has("--report");
  const bool isScore = arguments.has("--score");
  if (!isScore)
    arguments.rejectOptions({"--test-cities", "--test-distributions", "--test-count"}, "needs --score");
  if (!isReport) arguments.rejectOptions({"--outcome"}, "needs --report");
  if (!isReport && !isScore) {
    arguments.rejectOptions({"--only"}, "needs --report or --score");
    return false;
  }
  std::vector<std::string> forbiddenOptions{"--out",    "--resume",  "--overwrite", "--study",
                                            "--vary",   "--seeds",   "--random",    "--halving",
                                            "--config", "--dry-run", "--slurm",     "--sbatch"};
  for (const auto& [key, value] : parseSettingFlags(arguments)) forbiddenOptions.push_back(formatFlag(key));
  if (isReport) forbiddenOptions.emplace_back("--score");
  arguments.rejectOptions(forbiddenOptions,
                          isReport ? "cannot be combined with --report" : "cannot be combined with --score");
  isReport ? reportConclusions(arguments) : scoreGeneralisation(arguments);
  return true;
}

void addSweepAnalysisOptions(Arguments& command) {
  const std::string group = "ANALYSIS";
  command
      .addOption("--report", "SWEEP", "State each axis's conclusion, and print every paired difference",
                 group)
      .addOption("--outcome", "O",
                 fmt::format("For --report: {} (test-gap)", fmt::join(kSweepMetricKeys, ", ")), group)
      .addOption("--score", "SWEEP", "Score each setting on other sizes and distributions, over its seeds",
                 group)
      .addOption("--test-cities", "A,B,C",
                 fmt::format("The sizes for --score ({})", TestSets::kDefaultCityCounts), group)
      .addOption("--test-distributions", "A,B,C",
                 fmt::format("The distributions for --score ({})", TestSets::kDefaultDistributions), group)
      .addOption("--test-count", "N",
                 fmt::format("The number of instances in each set ({})", TestSets::kDefaultInstanceCount),
                 group)
      .addOption("--only", "KEY=A,B", "Analyse only the runs with these values; it may be repeated", group);
}

}  // namespace tourlab::app
