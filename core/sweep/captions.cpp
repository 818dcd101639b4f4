#include "core/sweep/captions.h"

#include <algorithm>
#include <set>
#include <span>
#include <vector>

#include "core/support/names.h"
#include "core/support/text.h"
#include "core/sweep/run_groups.h"

namespace tourlab {
namespace {

using Configs = std::vector<const Config*>;

std::string groupDigits(std::int64_t number) {
  std::string text = fmt::to_string(number);
  for (auto index = std::ssize(text) - 3; index > 0; index -= 3) text.insert(text.begin() + index, ',');
  return text;
}

// The distinct values in ascending order, such as "10, 20 or 50"; many become "10 to 50".
template <class GetValue, class Format>
std::string listValues(const Configs& configs, const GetValue& getValue, const Format& format) {
  constexpr std::size_t kMaxListedCount = 6;
  std::set<decltype(getValue(*configs.front()))> values;
  for (const Config* config : configs) values.insert(getValue(*config));
  std::vector<std::string> texts;
  for (const auto& value : values) texts.emplace_back(format(value));
  if (texts.size() > kMaxListedCount) return texts.front() + " to " + texts.back();
  if (texts.size() == 1) return texts.front();
  return fmt::format("{} or {}", fmt::join(std::span(texts).first(texts.size() - 1), ", "), texts.back());
}

std::string describeProblemAndBudget(const Configs& configs) {
  const auto hasLimit = [&](auto StoppingConfig::* limit) {
    return std::ranges::any_of(configs, [&](const Config* config) { return config->stopping.*limit > 0; });
  };
  std::vector<std::string> limits;
  if (hasLimit(&StoppingConfig::steps))
    limits.push_back(appendUnit(
        listValues(configs, [](const Config& c) { return c.stopping.steps; }, groupDigits), "step"));
  if (hasLimit(&StoppingConfig::seconds)) {
    const std::string values = listValues(
        configs, [](const Config& c) { return c.stopping.seconds; },
        [](double seconds) { return fmt::to_string(seconds); });
    limits.push_back(appendUnit(values, "second"));
  }
  if (hasLimit(&StoppingConfig::patience)) limits.emplace_back("until early stopping");
  return fmt::format("{} cities, {}; {}",
                     listValues(
                         configs, [](const Config& c) { return c.problem.cityCount; }, groupDigits),
                     listValues(
                         configs, [](const Config& c) { return c.problem.formatSourceName(); },
                         [](const std::string& name) { return name; }),
                     limits.empty() ? "no budget" : fmt::to_string(fmt::join(limits, " or ")));
}

std::string describeReference(Configs configs) {
  std::erase_if(configs, [](const Config* config) { return !config->evaluation.usesValidation(); });
  if (configs.empty()) return {};
  return fmt::format(" Gaps are to {}, with greedy decoding, on {} validation and {} test instances.",
                     listValues(
                         configs, [](const Config& c) { return c.evaluation.reference; },
                         [](ReferenceSolver solver) {
                           return solver == ReferenceSolver::Exact ? "the proven optimum"
                                                                   : "the lk heuristic";
                         }),
                     listValues(
                         configs, [](const Config& c) { return c.evaluation.validationSize; }, groupDigits),
                     listValues(configs, [](const Config& c) { return c.evaluation.testSize; }, groupDigits));
}

Configs listConfigs(const SweepSchedule& schedule, const RunSet& runs) {
  Configs configs;
  for (const RunSet& point : groupByPoint(schedule, runs))
    configs.push_back(&schedule.points[schedule.runs[point.front()].pointIndex].config);
  return configs;
}

}  // namespace

std::string formatCountOf(std::size_t count, std::string_view noun) {
  return appendUnit(groupDigits(static_cast<std::int64_t>(count)), noun);
}

std::string describeTraining(const SweepSchedule& schedule, const RunSet& runs) {
  if (runs.empty()) return {};
  return fmt::format("{}{}; {}", describeProblemAndBudget(listConfigs(schedule, runs)),
                     schedule.roundFractions.empty() ? "" : ", with successive halving",
                     formatCountOf(schedule.spec.seeds.size(), "seed"));
}

std::string describeTraining(const Config& config) {
  return fmt::format("{}; seed {}", describeProblemAndBudget({&config}), config.runtime.seed);
}

void completeCaption(ResultTable& table, const SweepSchedule& schedule, const RunSet& runs,
                     const CaptionOptions& options) {
  const auto hasCell = [&](auto member) {
    return std::ranges::any_of(table.rows, [&](const std::vector<ResultCell>& row) {
      return std::ranges::any_of(row,
                                 [&](const ResultCell& cell) { return static_cast<bool>(cell.*member); });
    });
  };
  if (hasCell(&ResultCell::interval)) table.caption += " Means with 95% intervals over the seeds.";
  if (hasCell(&ResultCell::isWinner)) table.caption += fmt::format(" Bold: {}.", options.winnerMeaning);
  if (runs.empty()) return;
  table.caption +=
      fmt::format(" Training: {}.{}", describeTraining(schedule, runs),
                  options.describesReference ? describeReference(listConfigs(schedule, runs)) : "");
}

}  // namespace tourlab
