#pragma once

#include <QAbstractSlider>
#include <QAction>
#include <QComboBox>
#include <QTimer>

namespace tourlab::ui {

/// The actions that move a step slider, and playback. The slider's maximum is the complete tour.
class StepPlayer : public QObject {
  Q_OBJECT

 public:
  /// The shortcuts work wherever the focus is inside `page`. The caller adds `getSpeedBox` to a layout.
  StepPlayer(QWidget* page, QAbstractSlider* slider);

  void setPlaying(bool isPlaying);

  QAction* getPlayAction() const { return play_; }
  QComboBox* getSpeedBox() const { return speed_; }
  /// First, previous, next and last.
  const QList<QAction*>& getButtonActions() const { return buttonActions_; }
  const QList<QAction*>& getMenuActions() const { return menuActions_; }

 private:
  bool isAtEnd() const { return slider_->value() == slider_->maximum(); }
  double getMillisecondsPerStep() const;

  QAbstractSlider* slider_;
  QComboBox* speed_;
  QAction* play_ = nullptr;
  QList<QAction*> buttonActions_;
  QList<QAction*> menuActions_;
  QTimer timer_;
};

}  // namespace tourlab::ui
