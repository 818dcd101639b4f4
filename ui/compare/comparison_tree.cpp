#include "ui/compare/comparison_tree.h"

#include <QHeaderView>

#include <algorithm>

#include "ui/widgets/controls.h"
#include "ui/widgets/swatch_delegate.h"

namespace tourlab::ui {
namespace {

enum Column : std::uint8_t { MethodColumn, Length, Gap, Interval, Difference, Time, ColumnCount };

QString formatProofStatus(const Evaluation& evaluation) {
  const auto& solutions = evaluation.solutions;
  if (!solutions.front().lowerBound) return {};
  const auto provenCount = std::ranges::count_if(solutions, &Solution::isProvenOptimal);
  if (provenCount == std::ssize(solutions)) return ComparisonTree::tr(" (proven)");
  if (solutions.size() > 1)
    return ComparisonTree::tr(" (%1 unproven)").arg(std::ssize(solutions) - provenCount);
  return ComparisonTree::tr(" (unproven; at least %1)")
      .arg(formatLength(solutions.front().lowerBound.value_or(0)));
}

QString formatDifference(const PairedDifference& difference) {
  return QString("%1%L2 ± %L3")
             .arg(difference.mean > 0 ? "+" : "")
             .arg(difference.mean, 0, 'f', 2)
             .arg(difference.interval.value_or(0), 0, 'f', 2) +
         (difference.isSignificant() ? QString() : ComparisonTree::tr(" n.s."));
}

}  // namespace

QString formatSeconds(double seconds) {
  return seconds < 1 ? ComparisonTree::tr("%L1 ms").arg(1000 * seconds, 0, 'f', seconds < 0.01 ? 2 : 0)
                     : ComparisonTree::tr("%L1 s").arg(seconds, 0, 'f', 2);
}

ComparisonTree::ComparisonTree(const QString& name, const QString& description)
    : baselineBox_(makeComboBox(name + "Baseline", tr("Baseline of the paired difference"))) {
  setWidgetNames(this, name, description);
  new SwatchDelegate(this);
  setRootIsDecorated(false);
  setItemsExpandable(false);
  setIndentation(0);
  setColumnCount(ColumnCount);
  setTextElideMode(Qt::ElideMiddle);
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setSectionResizeMode(MethodColumn, QHeaderView::Stretch);
  baselineBox_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(baselineBox_, &QComboBox::activated, this, [this] {
    baselineName_ = baselineBox_->currentData().toString();
    emit baselineChanged();
  });
}

QSize ComparisonTree::sizeHint() const {
  constexpr int kMaxRowCount = 9;
  return {0, header()->sizeHint().height() +
                 std::min(topLevelItemCount(), kMaxRowCount) * std::max(0, sizeHintForRow(0))};
}

const Evaluation& ComparisonTree::getBaseline(const Comparison& comparison) const {
  const auto chosen =
      std::ranges::find(comparison.evaluations, baselineName_.toStdString(), &Evaluation::method);
  return chosen != comparison.evaluations.end() ? *chosen : findBaseline(comparison.evaluations);
}

void ComparisonTree::resetColumns(const QString& reference, bool isSet) {
  clear();
  baselineBox_->clear();
  baselineBox_->addItem(tr("Baseline: the best model"));
  baselineBox_->setVisible(isSet);
  setHeaderLabels({tr("Method"), isSet ? tr("Mean length") : tr("Length"),
                   isSet ? tr("Gap") : tr("Gap to %1").arg(reference), tr("95%"), tr("Paired difference"),
                   tr("Time")});
  headerItem()->setToolTip(Gap, tr("To %1").arg(reference));
  headerItem()->setToolTip(Interval, tr("The 95% interval of the mean gap"));
  headerItem()->setToolTip(Difference, tr("In points of gap, instance by instance, from the baseline, with "
                                          "its 95% interval; n.s. is not significant"));
  for (int column = Length; column < ColumnCount; ++column)
    headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  for (const Column column : {Interval, Difference}) setColumnHidden(column, !isSet);
}

void ComparisonTree::addComparison(const MethodResults& results, const QString& heading) {
  const Comparison& comparison = results.comparison;
  if (comparison.evaluations.empty()) return;
  QTreeWidgetItem* parent = invisibleRootItem();
  if (!heading.isEmpty()) {
    parent = new QTreeWidgetItem(this, {heading});
    parent->setData(MethodColumn, SwatchDelegate::kHeadingRole, true);
    parent->setFirstColumnSpanned(true);
    parent->setExpanded(true);
  }
  const Evaluation& baseline = getBaseline(comparison);
  const EvaluationSummary baselineSummary = summariseEvaluation(baseline, comparison.references);
  for (const Evaluation& evaluation : comparison.evaluations) {
    const EvaluationSummary summary = summariseEvaluation(evaluation, comparison.references);
    auto* row = new QTreeWidgetItem(parent, {toQString(evaluation.method) + formatProofStatus(evaluation),
                                             formatLength(summary.meanLength)});
    row->setData(MethodColumn, SwatchDelegate::kColourRole,
                 results.origins.at(parent->indexOfChild(row)).colour);
    if (const QString name = toQString(evaluation.method); baselineBox_->findData(name) < 0) {
      baselineBox_->addItem(tr("Baseline: %1").arg(name), name);
      if (name == baselineName_) baselineBox_->setCurrentIndex(baselineBox_->count() - 1);
    }
    row->setToolTip(MethodColumn, makePlainToolTip(row->text(MethodColumn)));
    if (summary.meanGap) row->setText(Gap, formatPercent(*summary.meanGap, 2));
    if (summary.gapInterval) {
      row->setText(Interval, "± " + formatPercent(*summary.gapInterval, 2));
      row->setText(Difference, &evaluation == &baseline
                                   ? tr("baseline")
                                   : formatDifference(computePairedDifference(summary, baselineSummary)));
    }
    if (evaluation.wallSeconds > 0) row->setText(Time, formatSeconds(evaluation.wallSeconds));
    for (int column = Length; column < ColumnCount; ++column)
      row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }
}

}  // namespace tourlab::ui
