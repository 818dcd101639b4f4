#include "ui/train/run_headlines.h"

#include <QBoxLayout>

#include "core/neural/requirements.h"
#include "core/support/text.h"
#include "ui/models/run_statistics.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

QString formatWeightCount(const Config& config) {
  const double count = countCheckpointWeights(config);
  if (count >= 1e6) return RunHeadlines::tr("%L1 M").arg(count / 1e6, 0, 'f', 2);
  return count >= 1e4 ? RunHeadlines::tr("%L1 k").arg(count / 1e3, 0, 'f', 0)
                      : formatCount(std::llround(count));
}

QString describeWeights(const Config& config) {
  return config.learning.usesCritic() ? RunHeadlines::tr("actor and critic")
                                      : RunHeadlines::tr("in the policy");
}

RunHeadlines::RunHeadlines()
    : gap_(new HeadlineNumber("headlineGap", tr("Validation gap"))),
      step_(new HeadlineNumber("headlineStep", tr("Step"))),
      speed_(new HeadlineNumber("headlineSpeed", tr("Steps a second"))),
      weights_(new HeadlineNumber("headlineWeights", tr("Parameters"))) {
  auto* layout = setLayoutSpacing(new QHBoxLayout(this), 0, spacing::kMedium);
  for (HeadlineNumber* number : {gap_, step_, speed_, weights_}) layout->addWidget(number, 1);
}

void RunHeadlines::showRun(const RunRecord& record, bool isTraining, std::optional<std::int64_t> bestStep,
                           const QColor& colour) {
  const Config config = record.getNextConfig();
  gap_->setColour(colour);
  gap_->setLabel(tr("Validation gap"));
  weights_->setValue(formatWeightCount(config), describeWeights(config));
  if (record.rows.empty()) {
    for (HeadlineNumber* number : {gap_, step_, speed_}) number->setValue({});
    return;
  }
  const RunStatistics statistics(record);
  QStringList gapClauses;
  if (record.result && record.result->test)
    gapClauses << tr("test %1").arg(formatPercent(record.result->test->gapPercent));
  if (const ReferenceLengths* lengths = record.findReferenceLengths(record.getConfig().problem.cityCount)) {
    gap_->setLabel(
        tr("Gap to %1")
            .arg(toQString(describeReferences(lengths->references)).remove("the ").remove(" heuristic")));
    gapClauses << tr("nearest %1")
                      .arg(
                          formatPercent(computeGapPercent(lengths->nearestLength, lengths->referenceLength)));
  }
  if (!config.evaluation.usesValidation()) gapClauses << tr("validation is off");
  gap_->setValue(statistics.validationGap ? formatPercent(*statistics.validationGap) : QString(),
                 gapClauses.join(" · "));

  QStringList stepClauses;
  if (bestStep) stepClauses << tr("best at %1").arg(formatCount(*bestStep));
  if (config.stopping.steps > 0) stepClauses << tr("budget %1").arg(formatCount(config.stopping.steps));
  step_->setValue(formatCount(record.rows.back().step), stepClauses.join(" · "));

  const QString elapsed = tr("%1 trained").arg(toQString(formatDuration(record.rows.back().seconds)));
  speed_->setValue(
      locale().toString(statistics.stepsPerSecond, 'f', statistics.stepsPerSecond < 10 ? 1 : 0),
      isTraining ? tr("%1 left · %2").arg(toQString(formatDuration(statistics.remainingSeconds)), elapsed)
                 : elapsed);
}

}  // namespace tourlab::ui
