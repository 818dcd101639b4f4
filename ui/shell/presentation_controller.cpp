#include "ui/shell/presentation_controller.h"

#include <QApplication>
#include <QMenuBar>
#include <QStatusBar>
#include <QWindow>

#include <utility>

#include "ui/graphics/theme.h"
#include "ui/shell/view_actions.h"
#include "ui/shell/view_sequence.h"

namespace tourlab::ui {

PresentationController::PresentationController(QMainWindow* window, QWidget* modeBar, QStackedWidget* pages,
                                               ViewActions& viewActions, ViewSequence& viewSequence)
    : QObject(window),
      window_(window),
      modeBar_(modeBar),
      pages_(pages),
      viewActions_(viewActions),
      viewSequence_(viewSequence) {
  window_->installEventFilter(this);
  connect(&viewActions_, &ViewActions::presentingChanged, this, &PresentationController::setPresenting);
  connect(&viewSequence_, &ViewSequence::notesChanged, this, &PresentationController::updatePanelVisibility);
}

void PresentationController::setPresenting(bool isPresenting) {
  modeBar_->setVisible(!isPresenting);
  window_->statusBar()->setVisible(!isPresenting);
  // A hidden menu bar would disable its shortcuts.
  window_->menuBar()->setMaximumHeight(isPresenting ? 0 : QWIDGETSIZE_MAX);
  updatePanelVisibility();
}

void PresentationController::updatePanelVisibility() {
  constexpr int kMinHeightWithNotes = 760;
  const bool shouldHide =
      viewActions_.isPresenting() ||
      (viewSequence_.showsNotes() && window_->height() < scalePixels(kMinHeightWithNotes));
  if (std::exchange(hidesPanels_, shouldHide) == shouldHide) return;
  for (Page* page : pages_->findChildren<Page*>(Qt::FindDirectChildrenOnly)) page->setPresenting(shouldHide);
  emit panelVisibilityChanged();
}

bool PresentationController::handleKey(QKeyEvent* event) {
  const int key = event->key();
  if (!viewActions_.isPresenting() || event->modifiers() != Qt::NoModifier ||
      QApplication::activePopupWidget() != nullptr || QApplication::activeModalWidget() != nullptr ||
      (key != Qt::Key_PageDown && key != Qt::Key_PageUp && key != Qt::Key_Escape)) {
    return false;
  }
  // Accepting the override suppresses a page's shortcut for this key.
  event->accept();
  if (event->type() != QEvent::KeyPress) return true;
  const int offset = key == Qt::Key_PageDown ? 1 : -1;
  if (key == Qt::Key_Escape) {
    viewActions_.stopPresenting();
  } else if (viewSequence_.hasSeveralViews()) {
    viewSequence_.advanceView(offset);
  } else {
    static_cast<Page*>(pages_->currentWidget())->advanceStep(offset);
  }
  return true;
}

// Keys are filtered at the window handle, before any widget can consume them.
bool PresentationController::eventFilter(QObject* watched, QEvent* event) {
  const QEvent::Type type = event->type();
  if (watched != window_) {
    return (type == QEvent::ShortcutOverride || type == QEvent::KeyPress) &&
           handleKey(static_cast<QKeyEvent*>(event));
  }
  if (type == QEvent::Show) window_->windowHandle()->installEventFilter(this);
  if (type == QEvent::Resize) updatePanelVisibility();
  return false;
}

}  // namespace tourlab::ui
