#include "ui/sweep/test_sets_bar.h"

#include <QBoxLayout>

#include "core/support/names.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

TestSetsBar::TestSetsBar(QAction* scoreAction)
    : citiesEdit_(setWidgetNames(new QLineEdit, "sweepTestCities", tr("Numbers of cities"))),
      countBox_(makeSpinBox("sweepTestCount", tr("Instances in each set"), 1, kMaxInstances, 1)) {
  for (const QString& name : toQStringList(kDistributionNames)) {
    distributionActions_ << makeAction(this, "sweepTest-" + name, name);
    distributionActions_.back()->setCheckable(true);
  }
  auto* layout = setLayoutSpacing(new QHBoxLayout(this), 0, spacing::kSmall);
  layout->addWidget(makeTextLabel(tr("Cities"), TextRole::Body, TextTone::Muted));
  layout->addWidget(citiesEdit_, 1);
  layout->addWidget(makeMenuButton("sweepTestDistributions", tr("Distributions"), distributionActions_));
  layout->addWidget(makeTextLabel(tr("Instances"), TextRole::Body, TextTone::Muted));
  layout->addWidget(countBox_);
  layout->addWidget(makeActionButton(scoreAction));
  connect(citiesEdit_, &QLineEdit::returnPressed, scoreAction, &QAction::trigger);
  setSets(TestSets::parse(TestSets::kDefaultCityCounts, TestSets::kDefaultDistributions,
                          TestSets::kDefaultInstanceCount));
}

TestSets TestSetsBar::getSets() const {
  QStringList distributions;
  for (const QAction* action : distributionActions_) {
    if (action->isChecked()) distributions << action->text();
  }
  if (distributions.isEmpty()) throw InputError("distribution: select at least one");
  return TestSets::parse(citiesEdit_->text().toStdString(), distributions.join(',').toStdString(),
                         countBox_->value());
}

void TestSetsBar::setSets(const TestSets& sets) {
  citiesEdit_->setText(toQString(fmt::to_string(fmt::join(sets.cityCounts, ", "))));
  for (qsizetype i = 0; i < distributionActions_.size(); ++i)
    distributionActions_[i]->setChecked(std::ranges::count(sets.distributions, static_cast<Distribution>(i)) >
                                        0);
  countBox_->setValue(static_cast<int>(sets.instanceCount));
}

}  // namespace tourlab::ui
