#include "ui/widgets/panel_splitter.h"

#include <QPainter>

#include <algorithm>

#include "ui/graphics/theme.h"

namespace tourlab::ui {
namespace {

class HairlineHandle final : public QSplitterHandle {
 public:
  using QSplitterHandle::QSplitterHandle;

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter(this).fillRect(contentsRect(), palette().mid());
  }
};

}  // namespace

PanelSplitter::PanelSplitter(QWidget* panel, Qt::Edge edge, QWidget* content)
    : panelIndex_(edge == Qt::LeftEdge ? 0 : 1) {
  setHandleWidth(1);
  setChildrenCollapsible(false);
  addWidget(content);
  insertWidget(panelIndex_, panel);
  setStretchFactor(1 - panelIndex_, 1);
  connect(this, &QSplitter::splitterMoved, this, [this] { isWidthChosen_ = true; });
}

QSplitterHandle* PanelSplitter::createHandle() { return new HairlineHandle(orientation(), this); }

void PanelSplitter::resizeEvent(QResizeEvent* event) {
  QSplitter::resizeEvent(event);
  if (isWidthChosen_) return;
  constexpr double kWindowWidthFraction = 0.19;
  const int panelWidth =
      std::clamp(qRound(kWindowWidthFraction * window()->width()), scalePixels(metrics::kMinPanelWidth),
                 scalePixels(metrics::kMaxPanelWidth));
  QList<int> widths(2, width() - panelWidth - handleWidth());
  widths[panelIndex_] = panelWidth;
  setSizes(widths);
}

}  // namespace tourlab::ui
