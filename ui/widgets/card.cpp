#include "ui/widgets/card.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QSplitter>

#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/job_progress.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {
namespace {

void replaceWidget(QWidget* current, QWidget* replacement) {
  if (auto* splitter = qobject_cast<QSplitter*>(current->parentWidget())) {
    splitter->replaceWidget(splitter->indexOf(current), replacement);
  } else {
    delete current->parentWidget()->layout()->replaceWidget(current, replacement);
  }
  replacement->show();
}

Page* findPage(QWidget* widget) {
  while (widget != nullptr && qobject_cast<Page*>(widget) == nullptr) widget = widget->parentWidget();
  return static_cast<Page*>(widget);
}

}  // namespace

Card::Card(const QString& name, const QString& title, QWidget* content)
    : title_(
          setWidgetNames(new ElidedLabel(TextRole::Strong, TextTone::Normal), name + "Title", tr("Title"))),
      hint_(setWidgetNames(new ElidedLabel, name + "Hint", tr("Hint"))),
      maximiseButton_(setWidgetNames(new QToolButton, name + "Maximise", tr("Maximise the view"))),
      headerLayout_(setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall)),
      contentLayout_(setLayoutSpacing(new QVBoxLayout, 0, spacing::kSmall)),
      footerLayout_(setLayoutSpacing(new QHBoxLayout, 0, spacing::kSmall)) {
  setObjectName(name);
  maximiseButton_->setAutoRaise(true);
  maximiseButton_->setFocusPolicy(Qt::TabFocus);
  headerLayout_->addWidget(title_);
  headerLayout_->addStretch();
  headerLayout_->addWidget(maximiseButton_);
  footerLayout_->addWidget(hint_, 1);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(spacing::kMedium, spacing::kSmall, spacing::kSmall, spacing::kSmall);
  layout->setSpacing(spacing::kTiny);
  layout->addLayout(headerLayout_);
  layout->addLayout(contentLayout_, 1);
  layout->addLayout(footerLayout_);
  if (content != nullptr) contentLayout_->addWidget(content, 1);
  setTitle(title);
  setHint({});
  updateMaximiseButton();
  connect(maximiseButton_, &QToolButton::clicked, this, [this] { setViewMaximised(!isViewMaximised()); });
}

void Card::setTitle(const QString& title) {
  title_->setText(title);
  title_->setVisible(!title.isEmpty());
  setAccessibleName(title.isEmpty() ? objectName() : title);
}

void Card::setCompact() {
  isCompact_ = true;
  updateMaximiseButton();
}

void Card::addHeaderWidget(QWidget* widget, int stretch) {
  headerLayout_->insertWidget(headerLayout_->count() - 1, widget, stretch);
}

void Card::setHint(const QString& hint) {
  hint_->setText(hint);
  hint_->setVisible(!hint.isEmpty());
}

void Card::addFooterWidget(QWidget* widget) { footerLayout_->addWidget(widget, 0, Qt::AlignRight); }

void Card::watchJob(Job& job) {
  if (progress_ == nullptr) {
    progress_ = new JobProgress(objectName() + "Job");
    static_cast<QVBoxLayout*>(layout())->insertWidget(1, progress_);
  }
  progress_->watchJob(job);
}

void Card::setViewMaximised(bool maximised) {
  Page* page = findPage(this);
  if (maximised == isViewMaximised() || page == nullptr) return;
  const QPointer<QWidget> focused = QApplication::focusWidget();
  if (maximised) {
    placeholder_ = new QWidget;
    placeholder_->setSizePolicy(sizePolicy());
    replaceWidget(this, placeholder_);
    setParent(page);
    setGeometry(page->rect());
    show();
    raise();
    page->installEventFilter(this);
  } else {
    page->removeEventFilter(this);
    replaceWidget(placeholder_, this);
    delete placeholder_;
  }
  // An opaque card spares the painting of the views that it covers.
  setAttribute(Qt::WA_OpaquePaintEvent, maximised);
  if (focused && isAncestorOf(focused)) {
    focused->setFocus();
  } else if (maximised) {
    maximiseButton_->setFocus();
  }
  updateMaximiseButton();
  emit viewMaximisedChanged(maximised);
}

void Card::updateMaximiseButton() {
  maximiseButton_->setHidden(isCompact_ && !isViewMaximised());
  maximiseButton_->setIcon(makeIcon(isViewMaximised() ? Glyph::Restore : Glyph::Maximise, TextTone::Muted));
  maximiseButton_->setToolTip(isViewMaximised() ? tr("Restore the view (Esc)")
                                                : tr("Maximise the view (Ctrl+M)"));
}

bool Card::event(QEvent* event) {
  if (event->type() == QEvent::MouseButtonDblClick &&
      static_cast<QMouseEvent*>(event)->position().y() <= headerLayout_->geometry().bottom()) {
    setViewMaximised(!isViewMaximised());
    return true;
  }
  return QWidget::event(event);
}

bool Card::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Resize && watched == parent()) setGeometry(parentWidget()->rect());
  return false;
}

void Card::paintEvent(QPaintEvent* /*event*/) {
  const Colours colours = Colours::fromPalette(palette());
  QPainter painter(this);
  if (isViewMaximised()) {
    painter.fillRect(rect(), colours.background);
  } else {
    paintRoundedBox(painter, rect(), metrics::kCardRadius, colours.background, colours.grid);
  }
}

}  // namespace tourlab::ui
