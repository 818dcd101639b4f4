#include "core/analysis/analysis_findings.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include "core/neural/ablation.h"
#include "core/support/names.h"

namespace tourlab {
namespace {

std::string formatMean(const RunningMean& mean, int decimals, double factor = 1) {
  return Measurement::fromMean({}, mean).format(decimals, factor);
}

std::string formatPercent(const RunningMean& fraction) { return formatMean(fraction, 1, 100).append("%"); }

std::string joinWords(const std::vector<std::string>& words, std::string_view conjunction = "and") {
  if (words.size() < 2) return fmt::to_string(fmt::join(words, ""));
  return fmt::format("{} {} {}", fmt::join(std::span(words).first(words.size() - 1), ", "), conjunction,
                     words.back());
}

std::string formatHeadFinding(std::span<const HeadResult> heads) {
  // The last view is the output distribution, not a head.
  if (heads.size() > 1) heads = heads.first(heads.size() - 1);
  const HeadResult& mostLocal = *std::ranges::max_element(heads, {}, [](const HeadResult& head) {
    return head.measured.onNearest.getMean() - head.uniform.onNearest.getMean();
  });
  const std::string weight =
      fmt::format("puts {} of its weight on the nearest city, against {:.1f}% under uniform attention",
                  formatPercent(mostLocal.measured.onNearest), 100 * mostLocal.uniform.onNearest.getMean());
  if (heads.size() == 1) return fmt::format("The {} {}.", mostLocal.view, weight);
  std::vector<std::string> counts;
  for (std::size_t kind = 0; kind < kHeadKindNames.size(); ++kind) {
    if (const auto count = std::ranges::count(heads, static_cast<HeadKind>(kind), &HeadResult::classify);
        count > 0)
      counts.push_back(fmt::format("{} {}{}", count, counts.empty() ? (count == 1 ? "is " : "are ") : "",
                                   kHeadKindNames[kind]));
  }
  return fmt::format("Of {} heads, {}; {} {}.", heads.size(), joinWords(counts),
                     formatComponent(mostLocal.view, mostLocal.head), weight);
}

std::string formatAblationFinding(std::span<const InterventionResult> rows) {
  const double originalGap = rows.front().gap.getMean();
  rows = rows.subspan(1);
  if (rows.empty())
    return fmt::format("The model has no component to disable; its gap is {:.2f}%.", originalGap);
  const auto getEffect = [](const InterventionResult& row) { return row.gapDifference.getMean(); };
  const InterventionResult& worst = *std::ranges::max_element(rows, {}, getEffect);
  std::string finding = fmt::format("Disabling {} {} the gap of {:.2f}% {}by {} points", worst.name,
                                    getEffect(worst) > 0 ? "raises" : "changes", originalGap,
                                    rows.size() > 1 && getEffect(worst) > 0 ? "most, " : "",
                                    formatMean(worst.gapDifference, 2));
  const auto isHead = [](const InterventionResult& row) { return row.name.find('.') != std::string::npos; };
  const InterventionResult& worstHead = *std::ranges::max_element(
      rows, {}, [&](const InterventionResult& row) { return std::pair(isHead(row), getEffect(row)); });
  if (&worstHead != &worst)
    finding += fmt::format("; of the single heads, {} matters most, with {}", worstHead.name,
                           formatMean(worstHead.gapDifference, 2));
  return finding + '.';
}

std::string formatSensitivityFinding(std::span<const InterventionResult> rows) {
  // Rounding decides a near tie now and then.
  constexpr double kMaxNegligibleFraction = 0.002;
  std::vector<InterventionResult> sorted(rows.begin() + 1, rows.end());
  std::ranges::sort(sorted, std::greater(),
                    [](const InterventionResult& row) { return row.changedChoices.getMean(); });
  std::vector<std::string> dependences;
  std::vector<std::string> invariances;
  for (const InterventionResult& row : sorted) {
    if (row.changedChoices.getMean() < kMaxNegligibleFraction) {
      invariances.push_back(row.name);
    } else {
      dependences.push_back(
          dependences.empty()
              ? fmt::format("{} ({} of the choices change)", row.name, formatPercent(row.changedChoices))
              : fmt::format("{} ({:.1f}%)", row.name, 100 * row.changedChoices.getMean()));
    }
  }
  if (dependences.empty()) return "No transformation changes the tours.";
  std::ranges::sort(invariances);
  return fmt::format("Tours depend on {}{}.", joinWords(dependences),
                     invariances.empty() ? "" : ", but not on " + joinWords(invariances, "or"));
}

std::string formatErrorFinding(const ErrorResult& errors) {
  std::string finding =
      fmt::format("{} of the decisions are mistakes, which lengthen the tour by {}%",
                  formatPercent(errors.mistakeFraction), formatMean(errors.excessPercent, 2));
  if (!errors.worstDecisions.empty()) {
    const Decision& worst = errors.worstDecisions.front();
    const InstanceErrors& instance = *worst.instance;
    finding +=
        fmt::format("; the worst is step {} of {}, which costs {:.1f}%", worst.step,
                    instance.name.empty() ? fmt::format("instance {}", instance.sourceIndex) : instance.name,
                    worst.computeRegretPercent());
  }
  return fmt::format("{} ({}).", finding,
                     errors.provenCount == errors.instances.size() ? "proven"
                     : errors.provenCount > 0                      ? "partly proven"
                                                                   : "estimated");
}

std::string formatProbeFinding(std::span<const ProbeResult> probes) {
  // An untrained network's score may be far below 0, which says nothing about the trained one.
  const auto computeGain = [](const ProbeResult& probe) {
    return probe.trained.getMean() - std::max(0.0, probe.untrained.getMean());
  };
  constexpr double kMinGain = 0.02;
  const ProbeResult& best = *std::ranges::max_element(probes, {}, computeGain);
  return fmt::format("{} the {} at {}: R² {}, against {} untrained.",
                     computeGain(best) < kMinGain
                         ? "Training adds almost nothing that a linear model can read; it does best for"
                         : "Training helps a linear model most in reading",
                     best.target, best.layer, formatMean(best.trained, 2), formatMean(best.untrained, 2));
}

}  // namespace

std::string formatFinding(const AnalysisResult& result) {
  switch (result.kind) {
    case AnalysisKind::Heads:
      return formatHeadFinding(result.heads);
    case AnalysisKind::Ablation:
      return formatAblationFinding(result.interventions);
    case AnalysisKind::Errors:
      return formatErrorFinding(result.errors);
    case AnalysisKind::Sensitivity:
      return formatSensitivityFinding(result.interventions);
    case AnalysisKind::Probe:
      break;
  }
  return formatProbeFinding(result.probes);
}

std::vector<Measurement> listKeyMeasurements(const AnalysisResult& result) {
  std::vector<Measurement> measurements;
  const auto addMeasurement = [&](std::string label, const RunningMean& mean, double factor) {
    const std::optional<double> interval = mean.computeInterval95();
    measurements.push_back({std::move(label), factor * mean.getMean(),
                            interval ? std::optional(factor * *interval) : std::nullopt});
  };
  for (const HeadResult& head : result.heads)
    addMeasurement(formatComponent(head.view, head.head), head.measured.onNearest, 100);
  for (std::size_t i = 1; i < result.interventions.size(); ++i) {
    const InterventionResult& row = result.interventions[i];
    const bool isAblation = result.kind == AnalysisKind::Ablation;
    addMeasurement(row.name, isAblation ? row.gapDifference : row.changedChoices, isAblation ? 1 : 100);
  }
  if (result.kind == AnalysisKind::Errors) {
    addMeasurement("mistakes, of decisions", result.errors.mistakeFraction, 100);
    addMeasurement("regret, of the best tour", result.errors.excessPercent, 1);
  }
  for (const ProbeResult& probe : result.probes) {
    if (probe.layer == result.probes.back().layer) addMeasurement(probe.target, probe.trained, 1);
  }
  return measurements;
}

}  // namespace tourlab
