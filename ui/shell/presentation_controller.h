#pragma once

#include <QKeyEvent>
#include <QMainWindow>
#include <QStackedWidget>

namespace tourlab::ui {

class ViewActions;
class ViewSequence;

/// Hides the window's bars and the pages' panels in presentation mode, and handles that mode's keys. It also
/// hides the panels while a short window shows a view's notes.
class PresentationController : public QObject {
  Q_OBJECT

 public:
  /// `pages` holds a `Page` for each `PageId`. `viewActions` and `viewSequence` must outlive this object.
  PresentationController(QMainWindow* window, QWidget* modeBar, QStackedWidget* pages,
                         ViewActions& viewActions, ViewSequence& viewSequence);

  bool hidesPanels() const { return hidesPanels_; }

 signals:
  void panelVisibilityChanged();

 private:
  void setPresenting(bool isPresenting);
  void updatePanelVisibility();
  /// Returns whether `event` is a key that moves through a presentation or ends it.
  bool handleKey(QKeyEvent* event);
  bool eventFilter(QObject* watched, QEvent* event) override;

  QMainWindow* window_;
  QWidget* modeBar_;
  QStackedWidget* pages_;
  ViewActions& viewActions_;
  ViewSequence& viewSequence_;
  bool hidesPanels_ = false;
};

}  // namespace tourlab::ui
