#pragma once

#include <QDialog>
#include <QListWidget>
#include <QTextBrowser>

namespace tourlab::ui {

/// Shows the pages of docs/, which are compiled into the program.
class ManualWindow : public QDialog {
  Q_OBJECT

 public:
  explicit ManualWindow(QWidget* parent);

  /// `target` is a file in docs/, with an optional fragment that names a heading, as in a Markdown link.
  void showTopic(const QString& target);

 private:
  void formatDocument(const QUrl& source);
  void fitImages();
  void findText(const QString& text);
  bool eventFilter(QObject* watched, QEvent* event) override;

  QListWidget* topics_;
  QTextBrowser* browser_;
};

}  // namespace tourlab::ui
