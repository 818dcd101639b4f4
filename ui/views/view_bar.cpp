#include "ui/views/view_bar.h"

#include <QBoxLayout>
#include <QToolButton>
#include "ui/widgets/controls.h"

namespace tourlab::ui {

ViewBar::ViewBar(QAction* previous, QAction* next, QAction* dismiss)
    : title_(setWidgetNames(new ElidedLabel(TextRole::Heading, TextTone::Normal), "viewTitle",
                            tr("Title of the view"))),
      position_(setWidgetNames(new ElidedLabel, "viewPosition", tr("Position in the sequence"))),
      text_(makePlainLabel("viewText", tr("Notes"))),
      exercise_(makePlainLabel("viewExercise", tr("Exercise"))) {
  setWidgetNames(this, "viewBar", tr("Saved view"));
  setAutoFillBackground(true);
  setBackgroundRole(QPalette::Base);
  setTextStyle(exercise_, TextRole::Body, TextTone::Accent);
  auto* header = setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall);
  header->addWidget(title_);
  header->addWidget(position_, 1);
  for (QToolButton* button : {makeActionButton(previous), makePrimaryButton(next), makeIconButton(dismiss)}) {
    // The page keeps the focus, so that the keys which the notes mention work at once.
    button->setFocusPolicy(Qt::TabFocus);
    header->addWidget(button);
  }
  auto* content = setLayoutSpacing(new QVBoxLayout, 0, 0);
  content->setContentsMargins(spacing::kMedium, spacing::kTiny, spacing::kMedium, spacing::kSmall);
  content->addLayout(header);
  for (QLabel* label : {text_, exercise_}) {
    label->setWordWrap(true);
    content->addWidget(label);
  }
  auto* column = setLayoutSpacing(new QVBoxLayout(this), 0, 0);
  column->addLayout(content);
  column->addWidget(makeSeparator(Qt::Horizontal));
  hide();
}

void ViewBar::setNotes(const ViewFile& file, std::size_t index) {
  const SavedView& view = file.views.at(index);
  title_->setText(view.title.isEmpty() ? file.title : view.title);
  position_->setText(tr("%1 of %2 · %3").arg(index + 1).arg(file.views.size()).arg(file.title));
  // Longer notes would leave no space for the page.
  constexpr int kMaxCharacterCount = 1000;
  text_->setText(view.text.simplified().left(kMaxCharacterCount));
  exercise_->setText(tr("Try it: %1").arg(view.exercise.simplified().left(kMaxCharacterCount)));
  text_->setVisible(!view.text.isEmpty());
  exercise_->setVisible(!view.exercise.isEmpty());
}

}  // namespace tourlab::ui
