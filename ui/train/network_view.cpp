#include "ui/train/network_view.h"

#include <fmt/ranges.h>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollArea>
#include <QSizePolicy>
#include <QtMath>
#include <algorithm>
#include <memory>
#include "ui/widgets/controls.h"

namespace tourlab::ui {

NetworkView::NetworkView()
    : canvas_(setWidgetNames(new QWidget, "networkDiagram", tr("The network's blocks"))),
      tensors_(new ResultTableView("blockTensors", tr("The block's tensors"))),
      diagramCard_(new Card("network", {}, makeScrollArea("networkScroll", tr("The network"), canvas_))),
      tensorsCard_(new Card("block", {}, tensors_)),
      inspect_(makeAction(this, "inspectBlock", tr("Values in Inspect"))) {
  setTextStyle(canvas_, TextRole::Caption);
  canvas_->setFocusPolicy(Qt::StrongFocus);
  canvas_->installEventFilter(this);
  diagramCard_->setHint(tr("Click a block for its parameters · double-click for its values"));
  tensorsCard_->addHeaderWidget(makeActionButton(inspect_));
  tensorsCard_->setCompact();
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kSmall);
  for (Card* card : {diagramCard_, tensorsCard_}) {
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    layout->addWidget(card, card == diagramCard_ ? 5 : 2);
  }
  connect(inspect_, &QAction::triggered, this, &NetworkView::inspectSelectedBlock);
}

void NetworkView::showNetwork(const Config& config, const UpdateRecord* record, bool hasModel) {
  if (std::exchange(config_, config) != config) {
    diagram_ = NetworkDiagram::fromConfig(config);
    selectBlock(selectedIndex_);
  }
  diagram_.norms = record != nullptr ? record->blockNorms : decltype(diagram_.norms)();
  std::int64_t weightCount = 0;
  for (const NetworkBlock& block : diagram_.blocks) weightCount += block.countWeights();
  diagramCard_->setTitle(
      tr("%1 parameters").arg(formatCount(weightCount)) +
      (record != nullptr ? tr(", with the norms of step %1").arg(formatCount(record->step)) : QString()));
  inspect_->setEnabled(hasModel);
  canvas_->setMinimumHeight(qCeil(diagram_.computeHeight(canvas_->fontMetrics().height())));
  canvas_->update();
}

QRectF NetworkView::getBlockRect(std::size_t index) const {
  return diagram_.computeBlockRect(index, canvas_->rect(), QFontMetricsF(canvas_->font()).height());
}

void NetworkView::selectBlock(int index) {
  selectedIndex_ = std::clamp(index, 0, static_cast<int>(diagram_.blocks.size()) - 1);
  const NetworkBlock& block = diagram_.blocks[selectedIndex_];
  ResultTable table{{}, {}, {"Tensor", "Shape"}};
  for (const auto& [name, shape] : block.tensors)
    table.rows.push_back({{name}, {fmt::to_string(fmt::join(shape, " × "))}});
  tensors_->setTable(std::make_shared<const ResultTable>(std::move(table)));
  tensorsCard_->setTitle(toQString(block.title));
  canvas_->update();
}

void NetworkView::inspectSelectedBlock() {
  if (!inspect_->isEnabled()) return;
  const QString name = toQString(diagram_.blocks[selectedIndex_].name);
  const bool hasHeads = name.startsWith("encoder") || name.startsWith("layer");
  emit inspectionRequested({{state_key::kStep, 3},
                            {state_key::kHead, hasHeads ? name + ".1" : "pointer"},
                            {state_key::kTab, hasHeads              ? "Heads"
                                              : name == "embedding" ? "Embedding"
                                                                    : "Scores"}});
}

bool NetworkView::handleKey(int key) {
  if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    emit parameterRequested(diagram_.blocks[selectedIndex_].parameterKey);
    return true;
  }
  if (key != Qt::Key_Up && key != Qt::Key_Down) return false;
  selectBlock(selectedIndex_ + (key == Qt::Key_Up ? -1 : 1));
  const QRect block = getBlockRect(selectedIndex_).toAlignedRect();
  diagramCard_->findChild<QScrollArea*>()->ensureVisible(block.center().x(), block.center().y(), 0,
                                                         block.height() / 2 + spacing::kSmall);
  return true;
}

bool NetworkView::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (diagram_.blocks.empty()) return false;
  if (event->type() == QEvent::Paint) {
    QPainter painter(canvas_);
    const Colours colours = Colours::fromPalette(palette());
    diagram_.paint(painter, canvas_->rect(), colours, selectedIndex_);
    if (canvas_->hasFocus()) {
      paintRoundedBox(painter, getBlockRect(selectedIndex_).adjusted(1, 1, -1, -1),
                      metrics::kControlRadius - 1, Qt::transparent, colours.blue);
    }
  }
  if (event->type() == QEvent::KeyPress) return handleKey(static_cast<QKeyEvent*>(event)->key());
  const bool isClick =
      event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick;
  for (int i = 0; isClick && i < std::ssize(diagram_.blocks); ++i) {
    if (!getBlockRect(i).contains(static_cast<QMouseEvent*>(event)->position())) continue;
    selectBlock(i);
    event->type() == QEvent::MouseButtonPress ? emit parameterRequested(diagram_.blocks[i].parameterKey)
                                              : inspectSelectedBlock();
    return true;
  }
  return false;
}

}  // namespace tourlab::ui
