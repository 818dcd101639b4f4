#include "ui/models/run_statistics.h"

#include <algorithm>

namespace tourlab::ui {

RunStatistics::RunStatistics(const RunRecord& record) {
  constexpr std::size_t kRateWindowSteps = 100;
  const std::vector<MetricsRow>& rows = record.rows;
  const MetricsRow& last = rows.back();
  const MetricsRow first =
      rows.size() > kRateWindowSteps ? rows[rows.size() - kRateWindowSteps] : MetricsRow();
  if (last.seconds > first.seconds)
    stepsPerSecond = static_cast<double>(last.step - first.step) / (last.seconds - first.seconds);
  const double budgetFraction =
      std::min(1.0, computeBudgetFraction(record.directory.getConfig().stopping, last.step, last.seconds));
  if (budgetFraction > 0) remainingSeconds = last.seconds * (1 - budgetFraction) / budgetFraction;
  if (!record.directory.getConfig().evaluation.usesValidation()) return;
  const auto validated =
      std::find_if(rows.rbegin(), rows.rend(), [](const MetricsRow& row) { return row.validationLength; });
  if (validated != rows.rend()) validationGap = validated->validationGap;
}

}  // namespace tourlab::ui
