#include "core/analysis/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tourlab {
namespace {

constexpr std::size_t kRecentStepCount = 50;
constexpr double kCollapsedEntropy = 0.02;  // nats; about one choice in 400 is not the most probable
constexpr double kDivergedPercent = 10;

}  // namespace

void RunDiagnosis::addRow(const MetricsRow& row) {
  if (const std::int64_t firstStep = plan_.findStageStart(row.step); firstStep != stage_.firstStep)
    stage_ = {firstStep};
  lastRow_ = row;
  stage_.recentEntropies.push_back(row.result.entropy);
  if (stage_.recentEntropies.size() > kRecentStepCount) stage_.recentEntropies.pop_front();
  if (!row.validationLength) return;
  if (!stage_.latestLength || *row.validationLength < stage_.bestLength) {
    stage_.bestLength = *row.validationLength;
    stage_.bestStep = row.step;
  }
  stage_.previousLength = std::exchange(stage_.latestLength, row.validationLength);
}

std::string RunDiagnosis::formatAdvice(double nearestMeanLength) const {
  const auto& [firstStep, entropies, previousLength, latestLength, bestLength, bestStep] = stage_;
  if (entropies.size() < kRecentStepCount || !previousLength || !latestLength) return {};
  const Config config = plan_.getConfigAt(lastRow_.step);
  const char* const rateName =
      config.learning.optimiser == OptimiserKind::Muon ? "rate for Muon and Adam" : "learning rate";

  const double entropy = std::accumulate(entropies.begin(), entropies.end(), 0.0) / kRecentStepCount;
  if (entropy < kCollapsedEntropy && *latestLength > nearestMeanLength) {
    return fmt::format(
        "The policy has collapsed: its entropy is {:.3f} nats while its tours are {:.0f}% longer than "
        "nearest "
        "neighbour's, so it no longer explores. Restart, or fork an early checkpoint, with a lower {} or a "
        "larger entropy bonus.",
        entropy, computeGapPercent(*latestLength, nearestMeanLength), rateName);
  }
  // A single bad validation may be a transient spike.
  if (computeGapPercent(std::min(*latestLength, *previousLength), bestLength) > kDivergedPercent) {
    return fmt::format(
        "The run is diverging: its validation tours are {:.0f}% longer than at step {}. Lower the {}, raise "
        "the batch size, or fork its best checkpoint.",
        computeGapPercent(*latestLength, bestLength), bestStep, rateName);
  }
  const bool hasTrainedEnough =
      computeBudgetFraction(config.stopping, lastRow_.step, lastRow_.seconds) >= 0.5 ||
      (config.stopping.patience > 0 &&
       (lastRow_.step - bestStep) / config.evaluation.validationInterval >= config.stopping.patience);
  if (hasTrainedEnough && bestLength >= nearestMeanLength) {
    return fmt::format(
        "The policy is no better than nearest neighbour: its best validation tours are {:.1f}% longer. Train "
        "for longer, try another {}, {}or start from the preset fast.",
        computeGapPercent(bestLength, nearestMeanLength), rateName,
        config.model.distancePrior ? "" : "turn on the distance prior, ");
  }
  return {};
}

std::string diagnoseRows(std::span<const MetricsRow> rows, const Plan& plan, double nearestMeanLength) {
  RunDiagnosis diagnosis(plan);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // The window calls this on every redraw, and the other rows do not affect the result.
    if (rows[i].validationLength || i + kRecentStepCount >= rows.size()) diagnosis.addRow(rows[i]);
  }
  return diagnosis.formatAdvice(nearestMeanLength);
}

std::string diagnoseRun(const RunDirectory& run, const std::stop_token& stop) {
  if (!run.getConfig().evaluation.usesValidation()) return {};
  RunDiagnosis diagnosis(run.getPlan());
  forEachMetricsRow(run.getMetricsFile(), [&](const MetricsRow& row) { diagnosis.addRow(row); }, stop);
  return diagnosis.formatAdvice(
      computeNearestLength(run.getPlan().getConfigAt(diagnosis.getLastStep()), stop));
}

}  // namespace tourlab
