#include "core/evaluation/instance_tables.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include "core/formats/csv_cells.h"
#include "core/support/names.h"
#include "core/support/statistics.h"

namespace tourlab {
namespace {

constexpr auto kSizeLimits = std::to_array({100, 200, 500, 1000, 2000, 5000, 10'000, 100'000, kMaxCities});

std::string describeValues(const Comparison& comparison) {
  return comparison.references.empty()
             ? "Tour length"
             : fmt::format("Gap (%) to {}", describeReferences(comparison.references));
}

double getValue(const InstanceRow& row, std::size_t evaluationIndex) {
  return row.computeGap(evaluationIndex).value_or(row.results[evaluationIndex].length);
}

void addMethodColumns(const Comparison& comparison, ResultTable& table) {
  for (const Evaluation& evaluation : comparison.evaluations) table.columns.push_back(evaluation.method);
}

}  // namespace

std::string formatInstancesCsv(const Comparison& comparison) {
  std::string csv = "method,instance,name,cities,length,reference,gap_percent,seconds,reference_kind,error\n";
  for (std::size_t i = 0; i < comparison.evaluations.size(); ++i) {
    const std::string method = formatCsvText(comparison.evaluations[i].method);
    for (const InstanceRow& row : comparison.instanceRows) {
      const InstanceResult& result = row.results[i];
      fmt::format_to(
          std::back_inserter(csv), "{},{},{},{},{},{},{},{},{},{}\n", method, row.sourceIndex,
          formatCsvText(row.name), row.cityCount, result.isSolved() ? fmt::to_string(result.length) : "",
          row.reference ? fmt::to_string(row.reference->length) : "", formatCsvNumber(row.computeGap(i)),
          result.isSolved() ? fmt::format("{:.6f}", result.seconds) : "",
          row.reference ? getEnumName(kReferenceKindNames, row.reference->kind) : "",
          formatCsvText(result.errorMessage));
    }
  }
  return csv;
}

ResultTable makeInstanceTable(const Comparison& comparison, std::string_view inputName) {
  ResultTable table{"instances",
                    fmt::format("{} on each instance of {}.", describeValues(comparison), inputName),
                    {"instance", "cities"}};
  if (!comparison.references.empty()) table.columns.emplace_back("reference");
  addMethodColumns(comparison, table);
  if (!std::ranges::all_of(comparison.instanceRows, &InstanceRow::isSolvedByAll))
    table.caption += " A dash marks an instance that the method cannot take.";
  for (const InstanceRow& row : comparison.instanceRows) {
    std::vector<ResultCell>& cells =
        table.rows.emplace_back(std::vector{ResultCell{row.label}, ResultCell::fromNumber(row.cityCount, 0)});
    if (!comparison.references.empty()) {
      cells.push_back(
          !row.reference
              ? ResultCell()
              : ResultCell::fromNumber(row.reference->length,
                                       row.reference->length == std::floor(row.reference->length) ? 0 : 3));
    }
    for (std::size_t i = 0; i < row.results.size(); ++i)
      cells.push_back(row.results[i].isSolved() ? ResultCell::fromNumber(getValue(row, i), 2)
                                                : ResultCell{.text = "–", .decimals = 2});
  }
  return table;
}

ResultTable makeSizeTable(const Comparison& comparison, std::string_view inputName) {
  ResultTable table{"sizes",
                    fmt::format("{} on {}, by the number of cities: means and 95% intervals.",
                                describeValues(comparison), describeComparedInstances(comparison, inputName)),
                    {"cities", "instances"}};
  addMethodColumns(comparison, table);
  const auto addRange = [&](const std::string& label, int minCities, int maxCities) {
    std::vector<RunningMean> means(comparison.evaluations.size());
    for (const InstanceRow& row : comparison.instanceRows) {
      if (!row.isSolvedByAll() || row.cityCount < minCities || row.cityCount > maxCities) continue;
      for (std::size_t i = 0; i < means.size(); ++i) means[i].addValue(getValue(row, i));
    }
    if (means.empty() || means.front().getCount() == 0) return;
    std::vector<ResultCell>& cells = table.rows.emplace_back(std::vector{
        ResultCell{label}, ResultCell::fromNumber(static_cast<double>(means.front().getCount()), 0)});
    for (const RunningMean& mean : means)
      cells.push_back(ResultCell::fromNumber(mean.getMean(), 2, mean.computeInterval95()));
  };
  int minCities = 1;
  for (const int limit : kSizeLimits) {
    addRange(fmt::format("{} to {}", minCities, limit), minCities, limit);
    minCities = limit + 1;
  }
  if (table.rows.size() > 1) addRange("all", 1, kMaxCities);
  return table;
}

std::vector<std::string> describeUnsolvedInstances(const Comparison& comparison) {
  constexpr std::size_t kMaxNamedCount = 20;
  std::map<std::string, std::vector<std::string_view>> methodsByFailure;
  for (std::size_t i = 0; i < comparison.evaluations.size(); ++i) {
    std::map<std::string_view, std::vector<std::string_view>> labelsByReason;
    for (const InstanceRow& row : comparison.instanceRows) {
      if (!row.results[i].isSolved()) labelsByReason[row.results[i].errorMessage].emplace_back(row.label);
    }
    for (const auto& [reason, labels] : labelsByReason) {
      const std::size_t namedCount = std::min(labels.size(), kMaxNamedCount);
      const std::string failure = fmt::format(
          "{}{}: {}", fmt::join(std::span(labels).first(namedCount), ", "),
          namedCount < labels.size() ? fmt::format(" and {} more", labels.size() - namedCount) : "", reason);
      methodsByFailure[failure].emplace_back(comparison.evaluations[i].method);
    }
  }
  std::vector<std::string> lines;
  for (const auto& [failure, methods] : methodsByFailure)
    lines.push_back(
        replaceControlCharacters(fmt::format("{} did not solve {}", fmt::join(methods, " and "), failure)));
  return lines;
}

std::string describeComparedInstances(const Comparison& comparison, std::string_view inputName) {
  const auto commonCount = std::ranges::count_if(comparison.instanceRows, &InstanceRow::isSolvedByAll);
  if (commonCount == std::ssize(comparison.instanceRows)) return std::string(inputName);
  return fmt::format("the {} of the {} instances of {} that every method solved", commonCount,
                     comparison.instanceRows.size(), inputName);
}

}  // namespace tourlab
