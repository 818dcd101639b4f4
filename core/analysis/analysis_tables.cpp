#include "core/analysis/analysis_tables.h"

#include <fmt/format.h>
#include <array>
#include "core/formats/csv_cells.h"
#include "core/support/names.h"

namespace tourlab {
namespace {

using Row = std::vector<ResultCell>;

std::string_view getCsvHeader(AnalysisKind kind) {
  static constexpr auto kHeaders = std::to_array<std::string_view>(
      {"view,head,entropy,mean_rank,on_nearest,on_optimal,uniform_entropy,uniform_mean_rank,uniform_on_"
       "nearest,uniform_on_optimal,on_first,on_nearest_interval95,caption",
       "component,gap_percent,gap_difference,difference_interval95,changed_choices,changed_choices_"
       "interval95,changed_tours",
       "instance,step,chosen,best,probability,regret,name,regret_percent,density,proven",
       "transformation,gap_percent,gap_difference,difference_interval95,changed_choices,changed_choices_"
       "interval95,changed_tours",
       "layer,target,r2,r2_interval95,untrained_r2,untrained_r2_interval95"});
  return getEnumName(kHeaders, kind);
}

std::string formatStatistics(const AttentionStatistics& statistics) {
  return fmt::format("{},{},{},{}", statistics.entropy.getMean(), statistics.meanRank.getMean(),
                     statistics.onNearest.getMean(), statistics.onOptimal.getMean());
}

// Two cells: the mean and its interval.
std::string formatMeanCells(const RunningMean& mean) {
  return mean.getCount() == 0
             ? ","
             : fmt::format("{},{}", mean.getMean(), formatCsvNumber(mean.computeInterval95()));
}

void appendCsvRows(const AnalysisResult& result, const std::string& lineEnd, std::string& csv) {
  const auto output = std::back_inserter(csv);
  for (const HeadResult& head : result.heads) {
    fmt::format_to(output, "{},{},{},{},{},{},{}{}", head.view, head.head, formatStatistics(head.measured),
                   formatStatistics(head.uniform), head.measured.onFirst.getMean(),
                   formatCsvNumber(head.measured.onNearest.computeInterval95()),
                   getEnumName(kHeadKindNames, head.classify()), lineEnd);
  }
  for (const InterventionResult& row : result.interventions)
    fmt::format_to(output, "{},{},{},{},{}{}", row.name, row.gap.getMean(),
                   formatMeanCells(row.gapDifference), formatMeanCells(row.changedChoices),
                   row.changedTours.getMean(), lineEnd);
  for (const auto& instance : result.errors.instances) {
    const std::string name = formatCsvText(instance->name);
    for (std::size_t i = 0; i < instance->regrets.size(); ++i) {
      fmt::format_to(output, "{},{},{},{},{},{},{},{:.6g},{:.4g},{}{}", instance->sourceIndex, i + 1,
                     instance->tour[i + 1] + 1, instance->bestCities[i] + 1,
                     instance->probabilities.empty() ? "" : fmt::to_string(instance->probabilities[i]),
                     instance->regrets[i], name, instance->computeRegretPercent(i), instance->densities[i],
                     instance->isProven, lineEnd);
    }
  }
  for (const ProbeResult& probe : result.probes)
    fmt::format_to(output, "{},{},{},{}{}", probe.layer, probe.target, formatMeanCells(probe.trained),
                   formatMeanCells(probe.untrained), lineEnd);
}

std::vector<std::string> listColumns(AnalysisKind kind) {
  switch (kind) {
    case AnalysisKind::Heads:
      return {"view",    "head",           "caption", "entropy",        "uniform", "mean rank",
              "uniform", "on nearest (%)", "uniform", "on optimal (%)", "uniform"};
    case AnalysisKind::Errors:
      return {"variable", "range", "decisions", "regret (%)", "optimal choices (%)"};
    case AnalysisKind::Probe:
      return {"layer", "target", "R²", "untrained R²"};
    default:
      return {kind == AnalysisKind::Ablation ? "disabled" : "transformation", "gap (%)", "difference",
              "changed choices (%)"};
  }
}

ResultCell makeCell(const Measurement& measurement, int decimals, double factor = 1) {
  return ResultCell::fromNumber(
      factor * measurement.mean, decimals,
      measurement.interval ? std::optional(factor * *measurement.interval) : std::nullopt);
}

ResultCell makeCell(const RunningMean& mean, int decimals, double factor = 1) {
  return mean.getCount() == 0 ? ResultCell() : makeCell(Measurement::fromMean({}, mean), decimals, factor);
}

std::vector<Row> listRows(const AnalysisResult& result) {
  std::vector<Row> rows;
  for (const HeadResult& head : result.heads) {
    Row& row = rows.emplace_back(Row{{head.view},
                                     ResultCell::fromNumber(head.head, 0),
                                     {std::string(getEnumName(kHeadKindNames, head.classify()))}});
    const auto addPair = [&](RunningMean AttentionStatistics::* member, int decimals, double factor) {
      row.push_back(makeCell(head.measured.*member, decimals, factor));
      row.push_back(ResultCell::fromNumber(factor * (head.uniform.*member).getMean(), decimals));
    };
    addPair(&AttentionStatistics::entropy, 2, 1);
    addPair(&AttentionStatistics::meanRank, 1, 1);
    addPair(&AttentionStatistics::onNearest, 1, 100);
    addPair(&AttentionStatistics::onOptimal, 1, 100);
  }
  for (const InterventionResult& row : result.interventions) {
    rows.push_back({{row.name},
                    makeCell(row.gap, 2),
                    rows.empty() ? ResultCell() : makeCell(row.gapDifference, 2),
                    rows.empty() ? ResultCell() : makeCell(row.changedChoices, 1, 100)});
  }
  const auto addBins = [&](const char* variable, const std::vector<ErrorBin>& bins) {
    for (const ErrorBin& bin : bins) {
      rows.push_back({{variable},
                      {bin.regretPercent.label},
                      ResultCell::fromNumber(static_cast<double>(bin.decisionCount), 0),
                      makeCell(bin.regretPercent, 3),
                      makeCell(bin.optimalFraction, 1, 100)});
    }
  };
  addBins("progress", result.errors.byProgress);
  addBins("density", result.errors.byDensity);
  addBins("probability", result.errors.byProbability);
  for (const ProbeResult& probe : result.probes)
    rows.push_back({{probe.layer}, {probe.target}, makeCell(probe.trained, 3), makeCell(probe.untrained, 3)});
  return rows;
}

}  // namespace

std::string formatAnalysisCsv(std::span<const AnalysisResult> results) {
  const bool hasSeveral = results.size() > 1;
  std::string csv =
      fmt::format("{}{}\n", getCsvHeader(results.front().kind), hasSeveral ? ",model,checkpoint_step" : "");
  for (const AnalysisResult& result : results) {
    appendCsvRows(result,
                  hasSeveral
                      ? fmt::format(",{},{}\n", formatCsvText(result.modelName),
                                    result.checkpointStep ? fmt::to_string(*result.checkpointStep) : "")
                      : "\n",
                  csv);
  }
  return csv;
}

ResultTable makeAnalysisTable(std::span<const AnalysisResult> results, std::string_view inputName) {
  const AnalysisResult& last = results.back();
  const bool hasSeveral = results.size() > 1;
  const std::string name(getEnumName(kAnalysisNames, last.kind));
  ResultTable table{
      name,
      fmt::format("The {} analysis{} on {}: means and 95% intervals over {}. {}", name,
                  hasSeveral && !last.checkpointStep ? "" : fmt::format(" of {}", last.modelName), inputName,
                  last.describeInstances(), last.methodDescription),
      listColumns(last.kind)};
  if (hasSeveral) table.columns.insert(table.columns.begin(), last.checkpointStep ? "step" : "model");
  for (const AnalysisResult& result : results) {
    for (Row& row : listRows(result)) {
      if (hasSeveral)
        row.insert(row.begin(),
                   {result.checkpointStep ? fmt::to_string(*result.checkpointStep) : result.modelName});
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

}  // namespace tourlab
