#include "core/evaluation/comparison_table.h"

#include <fmt/format.h>

#include "core/formats/csv_cells.h"
#include "core/formats/delimited.h"
#include "core/support/names.h"
#include "core/support/statistics.h"

namespace tourlab {

ResultTable makeComparisonTable(std::span<const Evaluation> evaluations, const References& references,
                                std::string_view inputName, const Evaluation* chosenBaseline) {
  const Evaluation& baseline = chosenBaseline != nullptr ? *chosenBaseline : findBaseline(evaluations);
  const EvaluationSummary baselineSummary = summariseEvaluation(baseline, references);
  const bool isPaired = baselineSummary.gapInterval.has_value();
  ResultTable table{"comparison", fmt::format("Methods on {}.", inputName), {"method", "length"}};
  if (!references.empty()) {
    table.columns.emplace_back("gap (%)");
    table.caption += fmt::format(" Gaps are to {}.", describeReferences(references));
  }
  if (isPaired) {
    table.columns.emplace_back("paired difference");
    table.caption += fmt::format(" Means and 95% intervals over {} instances; differences are from {}.",
                                 references.size(), baseline.method);
  }
  table.columns.emplace_back("time (s)");
  const int decimals = baselineSummary.meanLength < 100 ? 3 : baselineSummary.meanLength < 1e4 ? 1 : 0;
  for (const Evaluation& evaluation : evaluations) {
    const EvaluationSummary summary = summariseEvaluation(evaluation, references);
    std::vector<ResultCell> row{{evaluation.method}, ResultCell::fromNumber(summary.meanLength, decimals)};
    if (!references.empty()) row.push_back(ResultCell::fromNumber(summary.meanGap, 2, summary.gapInterval));
    if (isPaired) {
      const PairedDifference difference = computePairedDifference(summary, baselineSummary);
      row.push_back(&evaluation == &baseline
                        ? ResultCell()
                        : ResultCell::fromNumber(difference.mean, 2, difference.interval));
    }
    row.push_back(ResultCell::fromNumber(evaluation.wallSeconds, 3));
    table.rows.push_back(std::move(row));
  }
  return table;
}

std::string formatSolutionsCsv(const Evaluation& evaluation, const References& references) {
  std::string csv =
      "instance,cities,method,length,reference,gap_percent,seconds,tour,reference_kind,lower_bound,optimal,"
      "name\n";
  const std::string method = formatCsvText(evaluation.method);
  for (std::size_t i = 0; i < evaluation.solutions.size(); ++i) {
    const Solution& solution = evaluation.solutions[i];
    Tour cityNumbers = solution.tour;
    for (int& city : cityNumbers) ++city;
    const Reference* reference = references.empty() ? nullptr : &references[i];
    fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{:.6f},{},{},{},{},{}\n",
                   evaluation.sourceIndices[i], cityNumbers.size(), method, solution.length,
                   reference != nullptr ? fmt::format("{},{}", reference->length,
                                                      computeGapPercent(solution.length, reference->length))
                                        : ",",
                   evaluation.seconds[i], fmt::join(cityNumbers, " "),
                   reference != nullptr ? getEnumName(kReferenceKindNames, reference->kind) : "",
                   formatCsvNumber(solution.lowerBound),
                   solution.lowerBound ? fmt::to_string(solution.isProvenOptimal()) : "",
                   formatCsvText(evaluation.instanceNames[i]));
  }
  return csv;
}

std::string formatComparisonCsv(std::span<const Evaluation> evaluations, const References& references,
                                const Evaluation* chosenBaseline) {
  std::string csv =
      "method,instances,mean_length,mean_gap_percent,gap_interval95,least_gap_percent,"
      "lower_quartile_gap_percent,median_gap_percent,upper_quartile_gap_percent,greatest_gap_percent,"
      "seconds,reference,gap_difference,difference_interval95,difference_from\n";
  if (evaluations.empty()) return csv;
  const Evaluation& baseline = chosenBaseline != nullptr ? *chosenBaseline : findBaseline(evaluations);
  const EvaluationSummary baselineSummary = summariseEvaluation(baseline, references);
  for (const Evaluation& evaluation : evaluations) {
    const EvaluationSummary summary = summariseEvaluation(evaluation, references);
    csv += fmt::format(
        "{},{},{},{},{},{},{:.6f},{},", formatCsvText(evaluation.method), evaluation.solutions.size(),
        summary.meanLength, formatCsvNumber(summary.meanGap), formatCsvNumber(summary.gapInterval),
        references.empty() ? ",,,," : fmt::to_string(fmt::join(computeQuartiles(summary.gaps), ",")),
        evaluation.wallSeconds, references.empty() ? "" : describeReferences(references));
    if (references.empty() || &evaluation == &baseline) {
      csv += ",,\n";
      continue;
    }
    const auto [difference, interval] = computePairedDifference(summary, baselineSummary);
    csv += fmt::format("{},{},{}\n", difference, formatCsvNumber(interval), formatCsvText(baseline.method));
  }
  return csv;
}

std::string formatSolutionsCsv(std::span<const Evaluation> evaluations, const References& references) {
  std::string csv;
  for (const Evaluation& evaluation : evaluations) {
    const std::string methodCsv = formatSolutionsCsv(evaluation, references);
    csv.append(methodCsv, csv.empty() ? 0 : methodCsv.find('\n') + 1);
  }
  return csv;
}

}  // namespace tourlab
