#include "ui/inspect/headline.h"

#include <numeric>

#include "ui/graphics/text_format.h"
#include "ui/graphics/translation.h"

namespace tourlab::ui {
namespace {

QString formatCityName(const Instance& instance, int city) {
  const QString label = toQString(instance.getCityLabel(city));
  return instance.cityNames.empty() ? tr("city %1").arg(label) : label;
}

QString explainRegret(const InspectorState& state) {
  const Regret& regret = *state.regret;
  const double stepRegret = regret.stepRegrets[state.step - 1];
  const double totalRegret = std::reduce(regret.stepRegrets.begin(), regret.stepRegrets.end());
  if (stepRegret <= 0)
    return regret.isExact ? tr("No other city is better.") : tr("The search found no better city.");
  const int bestCity = regret.getBestCity(state.step);
  return tr("Choosing %1 would have saved %2, %3 of this tour's excess.")
      .arg(formatCityName(*state.traced->instance, bestCity), formatRegretValue(stepRegret),
           formatPercent(100 * stepRegret / totalRegret, 0));
}

QString explainStep(const InspectorState& state) {
  const ModelTrace& traced = *state.traced;
  const QString probability =
      QLocale().toString(state.attention->getCityWeight(0, traced.getTour()[state.step]), 'f', 2);
  const QString choice = state.step == traced.getLastForcedStep() ? tr("Forced; its probability was %1.")
                                                                  : tr("Chosen with probability %1.");
  return choice.arg(probability) + (state.regret ? ' ' + explainRegret(state) : QString());
}

QString explainTour(const InspectorState& state) {
  const double initialLength = state.traced->length;
  if (state.showsReconstruction()) {
    if (state.getShownLength() >= initialLength)
      return tr("The model decodes segments again; none has become shorter.");
    return tr("%1 shorter than the greedy tour's %2, by decoding its segments again.")
        .arg(formatPercent(-computeGapPercent(state.getShownLength(), initialLength), 2),
             formatLength(initialLength));
  }
  if (!state.regret) return {};
  const int worstStep = state.regret->findWorstStep();
  if (worstStep == 0)
    return state.regret->isExact ? tr("Every choice was optimal.")
                                 : tr("The search found no better choice at any step.");
  return tr("The costliest choice was at step %1, with a regret of %2.")
      .arg(formatCount(worstStep), formatRegretValue(state.regret->stepRegrets[worstStep - 1]));
}

// It reveals the policy's choice only for the step that the user has just taken.
Headline makePredictionHeadline(const InspectorState& state) {
  const ModelTrace& traced = *state.traced;
  const Tour& tour = traced.getTour();
  Headline headline{tr("Step %1: where next from %2?")
                        .arg(formatCount(state.step), formatCityName(*traced.instance, tour[state.step - 1])),
                    tr("Click the city that you would visit next."),
                    {},
                    toQString(traced.modelName)};
  if (state.step == 1) return headline;
  const StepAttention previous = computeOrderedAttention(traced.trace, state.step - 1);
  const auto getProbability = [&](int city) { return previous.getCityWeight(0, city); };
  const int likeliest = std::ranges::max(std::span(tour).subspan(state.step - 1), {}, getProbability);
  headline.explanation =
      (likeliest == tour[state.step - 1] ? tr("The policy also chooses %1, with probability %2.")
                                         : tr("The policy would have chosen %1, with probability %2."))
          .arg(formatCityName(*traced.instance, likeliest),
               QLocale().toString(getProbability(likeliest), 'f', 2));
  return headline;
}

QString formatTitle(const InspectorState& state) {
  const ModelTrace& traced = *state.traced;
  if (state.showsReconstruction()) {
    return (state.isReconstructing ? tr("Reconstructing: iteration %1") : tr("After reconstruction %1"))
        .arg(formatCount(state.reconstruction->getIterationCount()));
  }
  if (state.step == 0) return tr("The whole tour");
  return tr("Step %1: %2 → %3")
      .arg(formatCount(state.step), formatCityName(*traced.instance, traced.getTour()[state.step - 1]),
           formatCityName(*traced.instance, traced.getTour()[state.step]));
}

}  // namespace

Headline Headline::fromState(const InspectorState& state) {
  const ModelTrace& traced = *state.traced;
  if (state.isPredicting && state.step > 0) return makePredictionHeadline(state);
  const double length = state.getShownLength();
  QStringList provenance{toQString(traced.modelName)};
  if (traced.trace.getModel().getConfig().usesImitation()) provenance << tr("trained by imitation");
  provenance << tr("%1: %2").arg(toQString(state.describeDecoding()), formatLength(length));
  if (traced.forcedCityCount > 1) provenance << tr("unforced: %1").arg(formatLength(traced.unforcedLength));
  QString score = formatLength(length);
  if (const std::optional<Reference>& reference = state.reference) {
    provenance << tr("%1: %2").arg(toQString(describeReferences({&*reference, 1})),
                                   formatLength(reference->length));
    const double gap = computeGapPercent(length, reference->length);
    score = (gap >= 0 ? "+" : "") + formatPercent(gap, 2);
  }
  if (state.isPredicting && traced.forcedCityCount > 1) {
    return {tr("Your tour: %1").arg(formatLength(length)),
            tr("The policy's tour: %1").arg(formatLengthAndGap(traced.unforcedLength, state.reference)),
            score, state.reference ? provenance.back() : QString()};
  }
  return {formatTitle(state), state.step > 0 ? explainStep(state) : explainTour(state), score,
          provenance.join(" · ")};
}

}  // namespace tourlab::ui
