#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QPointer>
#include <QToolButton>

namespace tourlab::ui {

class Job;
class JobProgress;

/// The surface of one view: a header with a title and controls, the content, and a hint line. Inside a
/// `Page`, its button or a double click on its header makes it cover the page.
class Card : public QWidget {
  Q_OBJECT

 public:
  /// `content` may be null, and `title` empty.
  Card(const QString& name, const QString& title, QWidget* content = nullptr);

  void setTitle(const QString& title);
  QLabel* getTitleLabel() const { return title_; }
  /// Hides the button that maximises the card, to make room in a small one.
  void setCompact();
  /// Adds a control after the title, at the right of the header.
  void addHeaderWidget(QWidget* widget, int stretch = 0);
  /// The vertical layout between the header and the hint line.
  QVBoxLayout* getContentLayout() const { return contentLayout_; }
  /// Says what the mouse and the keys do in the view. An empty text removes the line.
  void setHint(const QString& hint);
  /// Adds a control at the right of the hint line.
  void addFooterWidget(QWidget* widget);
  /// Shows the job's progress in the card, with a button to cancel it.
  void watchJob(Job& job);

  bool isViewMaximised() const { return placeholder_ != nullptr; }
  /// The card must be in a layout or a splitter.
  void setViewMaximised(bool maximised);

 signals:
  void viewMaximisedChanged(bool maximised);

 protected:
  bool event(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void updateMaximiseButton();

  QLabel* title_;
  QLabel* hint_;
  QToolButton* maximiseButton_;
  QHBoxLayout* headerLayout_;
  QVBoxLayout* contentLayout_;
  QHBoxLayout* footerLayout_;
  JobProgress* progress_ = nullptr;
  bool isCompact_ = false;
  QPointer<QWidget> placeholder_;  // holds the card's position while it is maximised
};

}  // namespace tourlab::ui
