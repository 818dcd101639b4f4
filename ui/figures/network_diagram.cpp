#include "ui/figures/network_diagram.h"

#include <fmt/ranges.h>
#include <QPainter>
#include <algorithm>
#include <array>
#include <cmath>
#include "ui/figures/registry.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/translation.h"

namespace tourlab::ui {
namespace {

// In lines of text.
constexpr double kBlockHeight = 2.7;
constexpr double kBlockPitch = 3.5;
constexpr double kEndHeight = 2;
constexpr double kGutterWidth = 1.8;

void paintArrow(QPainter& painter, QPointF from, double length, const QColor& colour) {
  const QPointF tip = from + QPointF(0, length);
  painter.setPen(QPen(colour, 1.2));
  painter.drawLine(from, tip);
  painter.drawPolyline(QPolygonF({tip + QPointF(-3, -4), tip, tip + QPointF(3, -4)}));
}

// The bar is logarithmic, over the six decades below `maxValue`.
void paintNorm(QPainter& painter, QRectF line, const QString& name, double value, double maxValue,
               const QColor& colour, const Colours& colours) {
  constexpr double kDecadeCount = 6;
  const QFontMetricsF metrics(painter.font());
  painter.setPen(value > 0 ? colours.muted : colours.error);
  painter.drawText(line, Qt::AlignLeft | Qt::AlignVCenter, name);
  painter.drawText(line, Qt::AlignRight | Qt::AlignVCenter,
                   value > 0 ? QLocale().toString(value, 'e', 1) : tr("none"));
  line.adjust(metrics.horizontalAdvance(tr("gradient")) + spacing::kSmall, 0.3 * line.height(),
              -metrics.horizontalAdvance("0.0e+00") - spacing::kSmall, -0.3 * line.height());
  if (line.width() <= 0) return;
  painter.fillRect(line, colours.track);
  line.setWidth(line.width() *
                (value > 0 ? std::clamp(1 + std::log10(value / maxValue) / kDecadeCount, 0.0, 1.0) : 0));
  painter.fillRect(line, colour);
}

void paintBlockText(QPainter& painter, QRectF text, const NetworkBlock& block, const Colours& colours) {
  const QFontMetricsF metrics(painter.font());
  const auto paintLine = [&](const QString& left, const QString& right, const QColor& colour,
                             Qt::Alignment alignment) {
    painter.setPen(colour);
    painter.drawText(text, alignment | Qt::AlignRight, right);
    painter.drawText(text, alignment | Qt::AlignLeft,
                     metrics.elidedText(left, Qt::ElideRight,
                                        text.width() - metrics.horizontalAdvance(right) - spacing::kSmall));
  };
  paintLine(toQString(block.title), tr("%1 parameters").arg(formatCount(block.countWeights())),
            colours.foreground, Qt::AlignTop);
  paintLine(toQString(block.operation), toQString(block.outputShape), colours.muted, Qt::AlignBottom);
}

// A bracket at the left of the blocks from `first` to `last`.
void paintBracket(QPainter& painter, const QRectF& first, const QRectF& last, const QString& label,
                  const Colours& colours) {
  const double x = first.left() - spacing::kTiny - 2;
  painter.setPen(QPen(colours.border, 1));
  painter.drawLine(QLineF(x, first.top(), x, last.bottom()));
  painter.save();
  painter.setPen(colours.muted);
  painter.translate(x - 2, last.bottom());
  painter.rotate(-90);
  const double height = QFontMetricsF(painter.font()).height();
  painter.drawText(QRectF(-height, -height, last.bottom() - first.top() + 2 * height, height),
                   Qt::AlignCenter, label);
  painter.restore();
}

}  // namespace

NetworkDiagram NetworkDiagram::fromConfig(const Config& config) {
  const double clip = config.model.scoreClip;
  return {describeNetwork(config), tr("%1 cities × 2 coordinates").arg(formatCount(config.problem.cityCount)),
          clip > 0 ? tr("%L1 tanh, mask, softmax: the next city's probabilities").arg(clip)
                   : tr("mask, softmax: the next city's probabilities")};
}

double NetworkDiagram::computeHeight(double lineHeight) const {
  return (2 * kEndHeight + kBlockPitch * static_cast<double>(blocks.size())) * lineHeight;
}

// The critic's block is below the output, separate from the policy's blocks.
QRectF NetworkDiagram::computeBlockRect(std::size_t index, const QRectF& area, double lineHeight) const {
  const double top = kEndHeight * (blocks[index].name == kCriticBlockName ? 2 : 1) +
                     kBlockPitch * static_cast<double>(index);
  return {area.left() + kGutterWidth * lineHeight, area.top() + top * lineHeight,
          area.width() - kGutterWidth * lineHeight - 1, kBlockHeight * lineHeight};
}

void NetworkDiagram::paint(QPainter& painter, const QRectF& area, const Colours& colours,
                           int selectedIndex) const {
  if (blocks.empty()) return;
  const double line = QFontMetricsF(painter.font()).height();
  const double arrowLength = (kBlockPitch - kBlockHeight) * line - 2;
  painter.setRenderHint(QPainter::Antialiasing);
  std::array<std::vector<QRectF>, 2> stageRects;  // of the policy's blocks that run once, and at each step
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const NetworkBlock& block = blocks[i];
    const QRectF box = computeBlockRect(i, area, line);
    const bool isSelected = static_cast<int>(i) == selectedIndex;
    paintRoundedBox(painter, box, metrics::kControlRadius, isSelected ? colours.selection : colours.page,
                    isSelected ? colours.blue : colours.border);
    QRectF text = box.adjusted(spacing::kSmall, 0.3 * line, -spacing::kSmall, -0.3 * line);
    if (const auto found = norms.find(block.name); found != norms.end()) {
      const BlockNorms& blockNorms = found->second;
      const QRectF upper(text.left() + 0.64 * text.width(), text.top(), 0.36 * text.width(), line);
      paintNorm(painter, upper, tr("gradient"), blockNorms.gradient, 100, colours.orange, colours);
      paintNorm(painter, upper.translated(0, text.height() - line), tr("update"), blockNorms.update, 10,
                colours.blue, colours);
      text.setRight(upper.left() - spacing::kLarge);
    }
    paintBlockText(painter, text, block, colours);
    if (block.name == kCriticBlockName) continue;
    paintArrow(painter, {box.center().x(), box.top() - arrowLength - 1}, arrowLength, colours.muted);
    stageRects[block.runsAtEachStep ? 1 : 0].push_back(box);
  }
  if (!stageRects[0].empty())
    paintBracket(painter, stageRects[0].front(), stageRects[0].back(), tr("once"), colours);
  paintBracket(painter, stageRects[1].front(), stageRects[1].back(), tr("each step"), colours);
  const QRectF& last = stageRects[1].back();
  paintArrow(painter, {last.center().x(), last.bottom() + 1}, arrowLength, colours.muted);
  painter.setPen(colours.foreground);
  painter.drawText(QRectF(last.left(), area.top(), last.width(), line), Qt::AlignCenter, input);
  painter.drawText(QRectF(last.left(), last.bottom() + arrowLength + 3, last.width(), line), Qt::AlignCenter,
                   output);
}

Figure NetworkDiagram::makeFigure(const QString& title) const {
  std::string csv = "block,tensor,shape\n";
  for (const NetworkBlock& block : blocks) {
    for (const auto& [name, shape] : block.tensors)
      csv += fmt::format("{},{},{}\n", block.name, name, fmt::join(shape, " "));
  }
  return {.name = "network",
          .title = title,
          .computeHeight = [diagram = *this](double) { return diagram.computeHeight(getLineHeight()); },
          .paint =
              [diagram = *this](const Figure::PaintContext& context) {
                diagram.paint(context.painter, context.area, Colours::getLight());
              },
          .makeCsv = ContentSource::fromString(csv),
          .hasLegend = false};
}

FigureDefinition<RunInput> defineNetworkFigure() {
  return {.kind = "network",
          .label = QObject::tr("Network diagram"),
          .help = "A run's network, with its shapes and parameter counts",
          .build = [](const RunInput& input, const FigureOptions&, const ExecutionContext&) {
            return makeConstantFactory(
                NetworkDiagram::fromConfig(input.config).makeFigure(toQString(input.directory.getLabel())));
          }};
}

}  // namespace tourlab::ui
