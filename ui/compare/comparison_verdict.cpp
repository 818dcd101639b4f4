#include "ui/compare/comparison_verdict.h"

#include <QBoxLayout>

#include <algorithm>

#include "ui/compare/comparison_tree.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

struct RankedMethod {
  const Evaluation* evaluation;
  EvaluationSummary summary;

  QString getName() const { return toQString(evaluation->method); }
};

// With two models or more, the question is which of those is better.
QString formatVerdict(std::vector<RankedMethod> ranking) {
  const auto isModel = [](const RankedMethod& method) { return method.evaluation->isPolicy; };
  if (std::ranges::count_if(ranking, isModel) > 1) std::erase_if(ranking, std::not_fn(isModel));
  const RankedMethod& first = ranking.front();
  if (ranking.size() == 1) return first.getName();
  // A single model is compared with the best method, or with the second if it is the best itself.
  const auto model = std::find_if(ranking.begin() + 1, ranking.end(), isModel);
  const RankedMethod& second = model != ranking.end() ? *model : ranking[1];
  if (second.summary.meanLength <= first.summary.meanLength * (1 + 1e-9))
    return ComparisonVerdict::tr("%1 ties with %2").arg(first.getName(), second.getName());
  if (!first.summary.gapInterval) {
    return ComparisonVerdict::tr("%1 beats %2 by %3")
        .arg(first.getName(), second.getName(),
             formatPercent(computeGapPercent(second.summary.meanLength, first.summary.meanLength), 2));
  }
  const PairedDifference difference = computePairedDifference(second.summary, first.summary);
  if (!difference.isSignificant())
    return ComparisonVerdict::tr("No significant difference between %1 and %2")
        .arg(first.getName(), second.getName());
  const bool isFirstAhead = difference.mean > 0;
  return ComparisonVerdict::tr("%1 beats %2 by %3 ± %4 points")
      .arg((isFirstAhead ? first : second).getName(), (isFirstAhead ? second : first).getName(),
           QLocale().toString(std::abs(difference.mean), 'f', 2),
           QLocale().toString(*difference.interval, 'f', 2));
}

}  // namespace

QLabel* makeVerdictLabel(const QString& objectName) {
  QLabel* label = makePlainLabel(objectName, ComparisonVerdict::tr("Result"));
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  label->setWordWrap(true);
  setTextStyle(label, TextRole::Title);
  return label;
}

ComparisonVerdict::ComparisonVerdict()
    : sentence_(makeVerdictLabel("verdict")),
      bestModel_(new HeadlineNumber("bestModel", tr("Gap of the best model"))),
      bestSolver_(new HeadlineNumber("bestSolver", tr("Gap of the best other method"))),
      fastest_(new HeadlineNumber("fastestMethod", tr("Time of the fastest"))) {
  auto* numbers = setLayoutSpacing(new QHBoxLayout(new QWidget), 0, spacing::kMedium);
  for (HeadlineNumber* number : {bestModel_, bestSolver_, fastest_}) numbers->addWidget(number, 1);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kSmall);
  layout->addWidget(sentence_);
  layout->addWidget(numbers->parentWidget());
}

void ComparisonVerdict::showResults(const MethodResults& results) {
  std::vector<RankedMethod> ranking;
  const Evaluation* fastest = nullptr;
  for (const Evaluation& evaluation : results.comparison.evaluations) {
    ranking.push_back({&evaluation, summariseEvaluation(evaluation, results.comparison.references)});
    if (evaluation.wallSeconds > 0 && (fastest == nullptr || evaluation.wallSeconds < fastest->wallSeconds))
      fastest = &evaluation;
  }
  std::ranges::stable_sort(ranking, {}, [](const RankedMethod& method) { return method.summary.meanLength; });
  sentence_->setText(formatVerdict(ranking));
  for (HeadlineNumber* number : {bestModel_, bestSolver_}) {
    const auto best = std::ranges::find(ranking, number == bestModel_, [](const RankedMethod& method) {
      return method.evaluation->isPolicy;
    });
    number->setVisible(best != ranking.end());
    if (best == ranking.end()) continue;
    number->setValue(best->summary.meanGap ? formatPercent(*best->summary.meanGap, 2) : QString(),
                     best->getName());
    number->setColour(results.origins.at(best->evaluation - results.comparison.evaluations.data()).colour);
  }
  fastest_->setVisible(fastest != nullptr);
  if (fastest != nullptr) fastest_->setValue(formatSeconds(fastest->wallSeconds), toQString(fastest->method));
}

}  // namespace tourlab::ui
