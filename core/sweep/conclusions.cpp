#include "core/sweep/conclusions.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "core/formats/csv_cells.h"
#include "core/support/names.h"
#include "core/support/statistics.h"
#include "core/support/text.h"
#include "core/sweep/captions.h"
#include "core/sweep/matching.h"
#include "core/sweep/ranking.h"
#include "core/sweep/run_groups.h"

namespace tourlab {
namespace {

using Difference = AxisConclusion::Difference;

bool usesFirstRound(const SweepSchedule& schedule) { return !schedule.roundFractions.empty(); }

std::optional<double> getResult(const SweepSchedule& schedule, const SweepRun& run, SweepMetric metric) {
  std::optional<double> value;
  if (usesFirstRound(schedule)) {
    if (!run.scores.roundGaps.empty()) value = run.scores.roundGaps.front();
  } else if (run.scores.isComplete()) {
    value = getMetricValue(run.scores, metric);
  }
  return value && std::isfinite(*value) ? value : std::nullopt;
}

// Settings and seeds of which every combination has a result in every group.
struct CompleteBlock {
  std::set<OtherSettings> settings;
  std::set<std::int64_t> seeds;

  auto computeRank() const {
    return std::pair(!settings.empty() && seeds.size() > 1, settings.size() * seeds.size());
  }
};

// Where results are missing, it drops either the incomplete seeds or the incomplete settings.
CompleteBlock findCompleteBlock(const SweepSchedule& schedule, const MatchedGroups& matched) {
  std::map<std::pair<OtherSettings, std::int64_t>, std::set<const RunSet*>> groupsByCell;
  for (const RunSet& group : matched.groups) {
    for (const std::size_t run : group)
      groupsByCell[{matched.getOtherSettings(schedule, run), schedule.runs[run].seed}].insert(&group);
  }
  const std::size_t groupCount = matched.groups.size() - std::ranges::count(matched.groups, RunSet());
  std::map<OtherSettings, std::size_t> seedCounts;
  std::map<std::int64_t, std::size_t> settingCounts;
  for (const auto& [cell, groups] : groupsByCell) {
    if (groups.size() < groupCount) continue;
    ++seedCounts[cell.first];
    ++settingCounts[cell.second];
  }
  CompleteBlock withAllSettings;
  CompleteBlock withAllSeeds;
  for (const auto& [settings, seedCount] : seedCounts) {
    withAllSettings.settings.insert(settings);
    if (seedCount == settingCounts.size()) withAllSeeds.settings.insert(settings);
  }
  for (const auto& [seed, settingCount] : settingCounts) {
    withAllSeeds.seeds.insert(seed);
    if (settingCount == seedCounts.size()) withAllSettings.seeds.insert(seed);
  }
  return withAllSeeds.computeRank() > withAllSettings.computeRank() ? withAllSeeds : withAllSettings;
}

void matchValues(const SweepSchedule& schedule, const std::vector<Level>& levels,
                 AxisConclusion& conclusion) {
  std::vector<RunSet> groups;
  for (const Level& level : levels) groups.push_back(level.runs);
  const std::optional<MatchedGroups> matched = matchGroups(
      schedule, groups, {conclusion.key},
      [&](const SweepRun& run) { return getResult(schedule, run, conclusion.metric).has_value(); });
  if (!matched) return;
  const CompleteBlock block = findCompleteBlock(schedule, *matched);
  conclusion.settingCount = block.settings.size();
  for (std::size_t i = 0; i < levels.size(); ++i) {
    AxisConclusion::Value value{levels[i].label, {}, {}, {}};
    std::map<std::int64_t, std::vector<double>> resultsBySeed;
    for (const std::size_t index : matched->groups[i]) {
      const SweepRun& run = schedule.runs[index];
      if (!block.seeds.contains(run.seed) ||
          !block.settings.contains(matched->getOtherSettings(schedule, index)))
        continue;
      value.runs.push_back(index);
      resultsBySeed[run.seed].push_back(getResult(schedule, run, conclusion.metric).value());
    }
    if (value.runs.empty()) continue;
    for (const auto& [seed, results] : resultsBySeed) value.seedMeans.push_back(computeMean(results));
    value.mean = ResultCell::fromNumber(computeMean(value.seedMeans), getDecimalCount(conclusion.metric),
                                        computeMeanInterval95(value.seedMeans));
    conclusion.values.push_back(std::move(value));
  }
  if (conclusion.values.size() < 2) conclusion.values.clear();
}

void testDifferences(AxisConclusion& conclusion) {
  const std::vector<AxisConclusion::Value>& values = conclusion.values;
  for (std::size_t first = 0; first < values.size(); ++first) {
    for (std::size_t second = first + 1; second < values.size(); ++second) {
      Difference difference{first, second};
      if (values[second].mean.number < values[first].mean.number) difference = {second, first};
      std::vector<double> bySeed(conclusion.getSeedCount());
      std::ranges::transform(values[difference.higherIndex].seedMeans,
                             values[difference.lowerIndex].seedMeans, bySeed.begin(), std::minus());
      difference.mean = computeMean(bySeed);
      difference.interval = computeMeanInterval95(bySeed);
      difference.pValue = computeTwoSidedPValue(bySeed);
      conclusion.differences.push_back(difference);
    }
  }
}

// Each axis has the same total weight, so that an axis with many values does not hide another's effect.
void adjustPValues(std::vector<AxisConclusion>& conclusions) {
  std::vector<Difference*> tested;
  std::vector<WeightedPValue> pValues;
  for (AxisConclusion& conclusion : conclusions) {
    for (Difference& difference : conclusion.differences) {
      if (!difference.pValue) continue;
      tested.push_back(&difference);
      pValues.push_back({*difference.pValue, 1 / static_cast<double>(conclusion.differences.size())});
    }
  }
  const std::vector<double> adjusted = adjustByHolm(pValues);
  for (std::size_t i = 0; i < tested.size(); ++i) tested[i]->adjustedPValue = adjusted[i];
}

std::string formatPValue(double pValue) {
  return pValue < 0.001 ? "p < 0.001" : fmt::format("p = {:.{}f}", pValue, pValue < 0.1 ? 3 : 2);
}

std::string formatEvidence(const AxisConclusion& conclusion) {
  const Difference& effect = conclusion.effect.value();
  const int decimals = getDecimalCount(conclusion.metric);
  const auto formatValue = [&](std::size_t index) {
    const AxisConclusion::Value& value = conclusion.values[index];
    return fmt::format("{} ({})", value.label, formatWithUnit(*value.mean.number, conclusion.metric));
  };
  return fmt::format("{} is {}{} below {}, {}", formatValue(effect.lowerIndex),
                     ResultCell::fromNumber(effect.mean, decimals, effect.interval).toString(),
                     getDifferenceUnit(conclusion.metric), formatValue(effect.higherIndex),
                     effect.adjustedPValue ? "adjusted " + formatPValue(*effect.adjustedPValue)
                                           : "and a test needs at least two seeds");
}

// States the lead of the lowest value if it is significant against every other, and else the largest
// difference, preferably a significant one.
void stateFinding(AxisConclusion& conclusion, bool isFinal) {
  const auto best =
      std::ranges::min_element(conclusion.values, {}, [](const auto& value) { return value.mean.number; });
  std::vector<Difference> leads = conclusion.differences;
  std::erase_if(leads, [&](const Difference& each) { return &conclusion.values[each.lowerIndex] != &*best; });
  const std::string_view metric = getMetricNoun(conclusion.metric);
  if (std::ranges::all_of(leads, &Difference::isSignificant)) {
    conclusion.effect = std::ranges::min(leads, {}, &Difference::mean);
    conclusion.finding =
        fmt::format("{} has the {} {}", best->label, leads.size() == 1 ? "lower" : "lowest", metric);
    best->mean.isWinner = isFinal && !isProblemKey(conclusion.name);
  } else {
    const Difference& effect =
        conclusion.effect.emplace(std::ranges::max(conclusion.differences, {}, [](const Difference& each) {
          return std::pair(each.isSignificant(), each.mean);
        }));
    const std::string& lower = conclusion.values[effect.lowerIndex].label;
    if (effect.isSignificant()) {
      conclusion.finding = fmt::format("{} has a lower {} than {}, but no value leads all others", lower,
                                       metric, conclusion.values[effect.higherIndex].label);
    } else if (!effect.pValue) {
      conclusion.finding = fmt::format("{} leads with one seed", lower);
    } else if (*effect.pValue < kSignificanceLevel && effect.adjustedPValue < 2 * kSignificanceLevel) {
      conclusion.finding =
          fmt::format("{} may have a lower {}, which needs more seeds to confirm", lower, metric);
    } else {
      conclusion.finding = fmt::format("no significant difference with {} seeds", conclusion.getSeedCount());
    }
  }
  conclusion.evidence = formatEvidence(conclusion);
}

std::string describeBasis(const SweepSchedule& schedule, const std::vector<Level>& levels,
                          const AxisConclusion& conclusion) {
  std::vector<RunSet> matchedRuns;
  std::vector<RunSet> levelRuns;
  std::string exclusions;
  for (const AxisConclusion::Value& value : conclusion.values) matchedRuns.push_back(value.runs);
  for (const Level& level : levels) {
    levelRuns.push_back(level.runs);
    if (const double fraction = computeFailedFraction(schedule, level.runs); fraction > 0) {
      exclusions +=
          fmt::format(" {:.0f} of the {} with {} failed.", fraction * static_cast<double>(level.runs.size()),
                      formatQuantity(level.runs.size(), "run"), level.label);
    } else if (std::ranges::count(conclusion.values, level.label, &AxisConclusion::Value::label) == 0) {
      exclusions += fmt::format(" {} has no result yet.", level.label);
    }
  }
  const std::string restriction =
      describeRestriction(schedule, joinRuns(matchedRuns), joinRuns(levelRuns), {conclusion.key});
  return fmt::format("From {} and {}{}{}.{}", formatCountOf(conclusion.settingCount, "matched setting"),
                     formatCountOf(conclusion.getSeedCount(), "seed"),
                     usesFirstRound(schedule) ? ", after the first round of halving" : "",
                     restriction.empty() ? "" : ", at " + restriction, exclusions);
}

std::vector<Level> listApplicableLevels(const SweepSchedule& schedule, std::size_t key, const RunSet& runs) {
  std::vector<Level> levels = groupByLevel(schedule, key, runs);
  std::erase_if(levels, [](const Level& level) { return level.label == kNotApplicable; });
  return levels;
}

}  // namespace

std::string AxisConclusion::formatSentence() const {
  return fmt::format("{}: {}; {}.", name, finding, evidence);
}

std::vector<AxisConclusion> drawConclusions(const SweepSchedule& schedule, const RunSet& runs,
                                            SweepMetric metric) {
  std::vector<AxisConclusion> conclusions;
  std::vector<std::vector<Level>> levels;
  for (const std::size_t key : findVaryingKeys(schedule, runs)) {
    AxisConclusion& conclusion = conclusions.emplace_back(AxisConclusion{
        key, schedule.keys[key], usesFirstRound(schedule) ? SweepMetric::ValidationGap : metric});
    matchValues(schedule, levels.emplace_back(listApplicableLevels(schedule, key, runs)), conclusion);
    testDifferences(conclusion);
  }
  adjustPValues(conclusions);

  const bool isPending = hasPendingRun(schedule, runs);
  for (std::size_t i = 0; i < conclusions.size(); ++i) {
    AxisConclusion& conclusion = conclusions[i];
    if (conclusion.values.empty()) {
      conclusion.finding = isPending ? "no conclusion yet" : "no conclusion";
      conclusion.evidence = "its values have no results at equal other settings";
      if (!isPending && schedule.spec.sampleCount > 0) conclusion.evidence += ", which a grid would give";
      continue;
    }
    stateFinding(conclusion, !isPending);
    if (isPending) conclusion.finding = "so far, " + conclusion.finding;
    conclusion.basis = describeBasis(schedule, levels[i], conclusion);
    // The runs that survive are a biased sample of a value that fails.
    for (AxisConclusion::Value& value : conclusion.values) {
      value.mean.isWinner &=
          computeFailedFraction(schedule, std::ranges::find(levels[i], value.label, &Level::label)->runs) ==
          0;
    }
  }
  return conclusions;
}

ResultTable makeConclusionsTable(const SweepSchedule& schedule, const RunSet& runs,
                                 std::span<const AxisConclusion> conclusions) {
  const SweepMetric metric = conclusions.empty() ? SweepMetric::TestGap : conclusions.front().metric;
  ResultTable table{
      "conclusions",
      fmt::format(
          "The effect of each parameter on the {}{}, from matched settings only. The p-values are from "
          "paired t-tests, adjusted by Holm's method for all pairs of values of all parameters.",
          getEnumName(kSweepMetricNames, metric),
          usesFirstRound(schedule) ? " after the first round of halving" : ""),
      {"parameter", "lower", "higher", "difference", "adjusted p", "settings", "significant"}};
  for (const AxisConclusion& conclusion : conclusions) {
    std::vector<ResultCell>& row = table.rows.emplace_back(table.columns.size());
    row.front().text = conclusion.name;
    row.back().text = !conclusion.effect || !conclusion.effect->pValue ? "untested"
                      : conclusion.effect->isSignificant()             ? "yes"
                                                                       : "no";
    if (!conclusion.effect) continue;
    const Difference& effect = *conclusion.effect;
    row[1].text = conclusion.values[effect.lowerIndex].label;
    row[2].text = conclusion.values[effect.higherIndex].label;
    row[3] = ResultCell::fromNumber(effect.mean, getDecimalCount(metric), effect.interval);
    row[4] = ResultCell::fromNumber(effect.adjustedPValue, 4);
    row[5] = ResultCell::fromNumber(conclusion.settingCount, 0);
  }
  completeCaption(table, schedule, runs);
  return table;
}

std::string formatDifferencesCsv(std::span<const AxisConclusion> conclusions) {
  std::string csv =
      "parameter,measure,lower_value,higher_value,lower_mean,higher_mean,difference,difference_interval95,"
      "p_value,adjusted_p_value,significant,matched_settings,seeds\n";
  for (const AxisConclusion& conclusion : conclusions) {
    for (const Difference& difference : conclusion.differences) {
      const AxisConclusion::Value& lower = conclusion.values[difference.lowerIndex];
      const AxisConclusion::Value& higher = conclusion.values[difference.higherIndex];
      csv += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{}\n", conclusion.name,
                         getEnumName(kSweepMetricKeys, conclusion.metric), formatCsvText(lower.label),
                         formatCsvText(higher.label), *lower.mean.number, *higher.mean.number,
                         difference.mean, formatCsvNumber(difference.interval),
                         formatCsvNumber(difference.pValue), formatCsvNumber(difference.adjustedPValue),
                         difference.isSignificant(), conclusion.settingCount, conclusion.getSeedCount());
    }
  }
  return csv;
}

}  // namespace tourlab
