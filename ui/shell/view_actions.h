#pragma once

#include <QAction>
#include <QWidget>

namespace tourlab::ui {

/// The actions that change how the window looks: its theme, its scale, full screen, presenting and maximised
/// views. It applies the stored theme and scale, so it must exist before the window's widgets.
class ViewActions : public QObject {
  Q_OBJECT

 public:
  explicit ViewActions(QWidget* window);

  /// For the View menu; a null pointer is a separator.
  QList<QAction*> getMenuActions() const;
  /// Returns a maximised view to its place in the page.
  void restoreViews();
  bool hasMaximisedView() const { return restoreView_->isEnabled(); }
  bool isPresenting() const { return present_->isChecked(); }
  void stopPresenting() { present_->setChecked(false); }

 signals:
  void presentingChanged(bool isPresenting);
  void maximisedViewChanged();
  void noticeRaised(const QString& message);

 private:
  void changeScale(int stepCount);
  void setPresenting(bool isPresenting);
  void toggleMaximisedView();
  void updateMaximisedView();
  bool eventFilter(QObject* watched, QEvent* event) override;

  QWidget* window_;
  QAction* maximiseView_;
  QAction* restoreView_;
  QAction* fullScreen_;
  QAction* present_;
  QAction* zoomIn_;
  QAction* zoomOut_;
  QAction* resetZoom_;
  QAction* darkTheme_;
  double scaleBeforePresenting_ = 1;
  Qt::WindowStates stateBeforePresenting_;
};

}  // namespace tourlab::ui
