#pragma once

#include <QSplitter>

namespace tourlab::ui {

/// A side panel and the content beside it, divided by a hairline that can be dragged. Until then, the panel's
/// width follows that of the window.
class PanelSplitter : public QSplitter {
 public:
  /// `edge` is the panel's side: `Qt::LeftEdge` or `Qt::RightEdge`.
  PanelSplitter(QWidget* panel, Qt::Edge edge, QWidget* content);

 protected:
  QSplitterHandle* createHandle() override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  int panelIndex_;
  bool isWidthChosen_ = false;
};

}  // namespace tourlab::ui
