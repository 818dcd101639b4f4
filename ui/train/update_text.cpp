#include "ui/train/update_text.h"

#include <QLocale>
#include "ui/graphics/translation.h"

namespace tourlab::ui {
namespace {

QString formatNumber(double value, int decimals = 2) {
  return QLocale().toString(value, 'f', decimals).replace('-', "−");
}

QString formatSigned(double value) { return (value >= 0 ? "+" : "") + formatNumber(value); }

QString describeBaseline(BaselineKind kind) {
  switch (kind) {
    case BaselineKind::Critic:
      return tr("the critic's estimate");
    case BaselineKind::TdCritic:
      return tr("the critic's estimate, at each step, of the remaining length");
    case BaselineKind::MovingAverage:
      return tr("the moving average of earlier batches");
    case BaselineKind::GreedyRollout:
      return tr("the greedy tour of a frozen policy");
    case BaselineKind::Shared:
      break;
  }
  return tr("the mean of the instance's rollouts");
}

}  // namespace

QString formatLossEquation(const UpdateRecord& record) {
  const LearningConfig& learning = record.config.learning;
  const QString result = QString("<b>%1</b>").arg(formatNumber(record.actorLoss, 3));
  if (record.isImitation) {
    return (record.config.model.isStepEncoder() ? tr("loss = −mean log <i>π</i>(expert's next city) − mean "
                                                     "log <i>π</i>(near cities' successors) = %1")
                                                : tr("loss = −mean log <i>π</i>(expert's tour) = %1"))
        .arg(result);
  }
  const QString term = learning.loss == LossKind::Reinforce
                           ? tr("mean[<i>A</i> · log <i>π</i>(tour)]")
                           : tr("%L1 · mean softplus(%L2 · log[<i>π</i>(longer) / <i>π</i>(shorter)])")
                                 .arg(4 / learning.preferenceScale)
                                 .arg(learning.preferenceScale);
  if (learning.entropyBonus == 0) return tr("loss = %1 = %2").arg(term, result);
  return tr("loss = %1 − <i>β</i> · entropy = %2 − %3 × %4 = %5")
      .arg(term, formatNumber(record.actorLoss + learning.entropyBonus * record.entropy, 3),
           QLocale().toString(learning.entropyBonus), formatNumber(record.entropy, 3), result);
}

QString explainUpdate(const UpdateRecord& record, std::size_t index) {
  if (index >= record.tours.size())
    return tr("A GPU replays this step as one graph, so its tours cannot be shown.");
  const RecordedTour& tour = record.tours[index];
  const LearningConfig& learning = record.config.learning;
  if (record.isImitation) {
    return tour.policyLength ? tr("The policy's tour had length %1, and the expert's has %2. The step makes "
                                  "the expert's edges likelier.")
                                   .arg(formatNumber(*tour.policyLength), formatNumber(tour.length))
                             : tr("Each picture is one state on a path of the expert. The step makes the "
                                  "expert's next city likelier.");
  }
  const double advantage = tour.advantage.value_or(0);
  const QString baseline = formatNumber(tour.baseline.value_or(0));
  if (learning.loss == LossKind::Preference) {
    return tr("Tour %1 has length %2, and its instance's tours have the mean %3. In each pair, the shorter "
              "tour is made likelier than the longer.")
        .arg(index + 1)
        .arg(formatNumber(tour.length), baseline);
  }
  const QString formula =
      learning.baseline == BaselineKind::TdCritic
          ? tr("A, averaged over the steps,")
          : tr("A = (length − baseline − μ) / σ = (%1 − %2 − %3) / %4")
                .arg(formatNumber(tour.length), baseline,
                     record.advantageMean < 0 ? '(' + formatNumber(record.advantageMean) + ')'
                                              : formatNumber(record.advantageMean),
                     formatNumber(record.advantageStd));
  return tr("Tour %1: %2 = %3, so it is pushed to be %4. The baseline is %5%6.")
      .arg(index + 1)
      .arg(formula, formatSigned(advantage), advantage > 0 ? tr("less likely") : tr("likelier"),
           describeBaseline(learning.baseline),
           learning.normaliseAdvantage ? tr("; μ and σ come from the previous batch") : QString());
}

QString formatTourCaption(const RecordedTour& tour) {
  if (tour.policyLength)
    return tr("expert %1\npolicy %2").arg(formatNumber(tour.length), formatNumber(*tour.policyLength));
  if (!tour.baseline)
    return tr("%1 unvisited\n%2 → %3")
        .arg(tour.tour.size() - 2)
        .arg(formatNumber(tour.probabilitiesBefore.at(0), 3), formatNumber(tour.probabilitiesAfter.at(0), 3));
  return tr("%1 vs %2\nA = %3")
      .arg(formatNumber(tour.length), formatNumber(*tour.baseline), formatSigned(tour.advantage.value_or(0)));
}

}  // namespace tourlab::ui
