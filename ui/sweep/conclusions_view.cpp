#include "ui/sweep/conclusions_view.h"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QStyleOption>

#include <algorithm>

#include "ui/sweep/sweep_analysis.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

QLabel* makeWrappedLabel(const QString& name, const QString& accessibleName, TextRole role, TextTone tone) {
  QLabel* label = makePlainLabel(name, accessibleName);
  label->setWordWrap(true);
  label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  setTextStyle(label, role, tone);
  return label;
}

}  // namespace

class ConclusionsView::Item final : public QWidget {
 public:
  explicit Item(ConclusionsView* view)
      : view_(view),
        name_(makeWrappedLabel({}, ConclusionsView::tr("Axis"), TextRole::Strong, TextTone::Accent)),
        finding_(
            makeWrappedLabel({}, ConclusionsView::tr("Conclusion"), TextRole::Heading, TextTone::Normal)),
        evidence_(makeWrappedLabel({}, ConclusionsView::tr("Effect"), TextRole::Body, TextTone::Normal)),
        basis_(
            makeWrappedLabel({}, ConclusionsView::tr("Compared runs"), TextRole::Caption, TextTone::Muted)) {
    setCursor(Qt::PointingHandCursor);
    auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kTiny);
    for (QLabel* label : {name_, finding_, evidence_, basis_}) layout->addWidget(label);
    layout->addSpacing(spacing::kTiny);
    layout->addWidget(makeSeparator(Qt::Horizontal));
  }

  void showConclusion(const AxisConclusion& conclusion) {
    name_->setText(toQString(conclusion.name));
    finding_->setObjectName("sweepFinding-" + name_->text());
    // A finding that starts with a value keeps that value's spelling.
    const QString finding = toQString(conclusion.finding);
    const bool startsWithValue =
        std::ranges::any_of(conclusion.values, [&](const AxisConclusion::Value& value) {
          return conclusion.finding.starts_with(value.label + " ");
        });
    finding_->setText(startsWithValue ? finding : finding.left(1).toUpper() + finding.mid(1));
    setTextStyle(
        finding_, TextRole::Heading,
        conclusion.effect && conclusion.effect->isSignificant() ? TextTone::Normal : TextTone::Muted);
    evidence_->setText(
        toQString(conclusion.evidence).replace(" ± ", "\u00a0±\u00a0").replace("p = ", "p\u00a0=\u00a0") +
        '.');
    basis_->setText(toQString(conclusion.basis));
    basis_->setVisible(!conclusion.basis.empty());
  }

 private:
  void mousePressEvent(QMouseEvent* event) override {
    if (event->button() == Qt::LeftButton) emit view_->axisSelected(name_->text());
    event->ignore();
  }

  ConclusionsView* view_;
  QLabel* name_;
  QLabel* finding_;
  QLabel* evidence_;
  QLabel* basis_;
};

ConclusionsView::ConclusionsView()
    : itemLayout_(setLayoutSpacing(new QVBoxLayout, 0, spacing::kSmall)),
      warning_(setWidgetNames(new Banner(Banner::Severity::Warning), "sweepImproving",
                              tr("Runs that were still improving"))),
      bestLabel_(makeWrappedLabel("sweepBest", tr("The best setting"), TextRole::Body, TextTone::Normal)) {
  setWidgetNames(this, "sweepConclusions", tr("Conclusions"));
  bestLabel_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  warning_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* content = new QWidget;
  auto* layout = setLayoutSpacing(new QVBoxLayout(content), 0, spacing::kSmall);
  layout->setContentsMargins(0, 0, spacing::kTiny, 0);
  layout->addWidget(warning_);
  layout->addLayout(itemLayout_);
  layout->addWidget(bestLabel_);
  layout->addStretch();
  setWidget(content);
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  content->setAutoFillBackground(false);
  viewport()->setAutoFillBackground(false);
}

void ConclusionsView::paintEvent(QPaintEvent* /*event*/) {
  if (!hasFocus()) return;
  QPainter painter(viewport());
  QStyleOptionFocusRect option;
  option.initFrom(this);
  option.rect = viewport()->rect();
  style()->drawPrimitive(QStyle::PE_FrameFocusRect, &option, &painter, this);
}

void ConclusionsView::showAnalysis(const SweepAnalysis& analysis) {
  while (items_.size() < analysis.conclusions.size())
    itemLayout_->addWidget(items_.emplace_back(new Item(this)));
  // Findings come first, and of those the axes whose values compete.
  std::vector<const AxisConclusion*> ordered;
  for (const AxisConclusion& conclusion : analysis.conclusions) ordered.push_back(&conclusion);
  std::ranges::stable_sort(ordered, {}, [](const AxisConclusion* conclusion) {
    return std::pair(!conclusion->effect || !conclusion->effect->isSignificant(),
                     isProblemKey(conclusion->name));
  });
  for (std::size_t i = 0; i < items_.size(); ++i) {
    if (i < ordered.size()) items_[i]->showConclusion(*ordered[i]);
    items_[i]->setVisible(i < analysis.conclusions.size());
  }
  warning_->setMessage(analysis.improvingWarning);
  bestLabel_->setText(QString(analysis.bestSettings).replace("\n", "\n\n").replace(" ± ", "\u00a0±\u00a0"));
}

}  // namespace tourlab::ui
