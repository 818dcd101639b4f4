#pragma once

#include <QApplication>
#include <QKeyEvent>
#include <QMenuBar>

namespace tourlab::ui {

/// Disables shortcuts while a menu takes the keys. An action in the menu bar is in its shortcut's context
/// whenever the menu bar has the focus, so a page's single-letter shortcut would otherwise consume a
/// mnemonic.
class MenuShortcutFilter : public QObject {
 public:
  explicit MenuShortcutFilter(QMenuBar* menuBar) : QObject(menuBar), menuBar_(menuBar) {
    QCoreApplication::instance()->installEventFilter(this);
  }

 protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::ShortcutOverride) return false;
    // Alt with a mnemonic is itself a shortcut of the menu bar.
    const bool isMenuBarKey = menuBar_->hasFocus() && menuBar_->activeAction() != nullptr &&
                              static_cast<QKeyEvent*>(event)->modifiers() == Qt::NoModifier;
    // A combo box's popup must receive this event, since it selects its item on it.
    if (!isMenuBarKey && qobject_cast<QMenu*>(QApplication::activePopupWidget()) == nullptr) return false;
    event->accept();
    return true;
  }

 private:
  QMenuBar* menuBar_;
};

}  // namespace tourlab::ui
