#include "ui/figures/head_grid.h"

#include <fmt/format.h>
#include <QPainter>
#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include "core/analysis/analysis_tables.h"
#include "core/neural/ablation.h"
#include "core/support/names.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/translation.h"

namespace tourlab::ui {
namespace {

// The top of the colour scale, which is logarithmic from uniform attention, and the same for every model.
constexpr double kMaxRatio = 32;
constexpr double kLegendLineCount = 1.6;
constexpr double kTextLineCount = 2.3;

// Such as "e2.3" for encoder2.3.
QString formatShortName(const HeadResult& head) {
  static const QRegularExpression kLaterLetters("(?<=[a-z])[a-z]+");
  return toQString(formatComponent(head.view, head.head)).remove(kLaterLetters);
}

void paintMap(QPainter& painter, const QRectF& square, const HeadResult& head, const Colours& colours) {
  const double cellSide = square.width() / HeadResult::kMapSide;
  painter.setRenderHint(QPainter::Antialiasing, false);
  for (int cell = 0; cell < std::ssize(head.map); ++cell) {
    // The comparison is false for NaN. Cells overlap slightly, so that no viewer draws seams.
    if (!(head.map[cell] > 1)) continue;
    const int row = cell / HeadResult::kMapSide;
    painter.fillRect(QRectF(square.left() + cell % HeadResult::kMapSide * cellSide,
                            square.top() + row * cellSide, cellSide + 0.3, cellSide + 0.3),
                     colours.getWeightColour(std::min(1.0, std::log(head.map[cell]) / std::log(kMaxRatio))));
  }
  painter.setPen(QPen(colours.border, 0));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(square);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colours.foreground);
  painter.drawEllipse(square.center(), 1.5, 1.5);
}

}  // namespace

HeadGrid::HeadGrid(std::vector<HeadResult> heads) : heads_(std::move(heads)), extent_(0, 0) {
  constexpr int kMaxColumnCount = 8;
  QPoint position(-1, 0);
  for (std::size_t i = 0; i < heads_.size(); ++i) {
    // Glimpses and the pointer have one head each, and share a row.
    const auto hasOneHead = [&](std::size_t index) {
      return formatComponent(heads_[index].view, 1) == heads_[index].view;
    };
    const bool startsRow = i > 0 && heads_[i].head == 1 && !(hasOneHead(i) && hasOneHead(i - 1));
    position = startsRow || position.x() + 1 == kMaxColumnCount ? QPoint(0, position.y() + 1)
                                                                : position + QPoint(1, 0);
    positions_.push_back(position);
    extent_ = extent_.expandedTo({position.x() + 1, position.y() + 1});
  }
}

std::vector<QRectF> HeadGrid::computeCells(const QRectF& area, double lineHeight) const {
  const auto computeCellSize = [&](QSize extent) {
    return QSizeF(area.width() / extent.width(),
                  (area.height() - kLegendLineCount * lineHeight) / extent.height());
  };
  const auto computeMapSide = [&](QSize extent) {
    return std::min(computeCellSize(extent).width(),
                    computeCellSize(extent).height() - kTextLineCount * lineHeight);
  };
  const bool isTransposed = computeMapSide(extent_.transposed()) > 1.15 * computeMapSide(extent_);
  const QSizeF size = computeCellSize(isTransposed ? extent_.transposed() : extent_);
  std::vector<QRectF> cells;
  for (const QPoint position : positions_) {
    const QPoint index = isTransposed ? position.transposed() : position;
    cells.emplace_back(area.topLeft() + QPointF(index.x() * size.width(), index.y() * size.height()), size);
  }
  return cells;
}

void HeadGrid::paint(QPainter& painter, const QRectF& area, const Colours& colours) const {
  if (heads_.empty()) return;
  const QFontMetricsF metrics(painter.font());
  const double line = metrics.height();
  for (std::size_t i = 0; const QRectF& cell : computeCells(area, line)) {
    const HeadResult& head = heads_[i++];
    // In a crowded grid, the text goes beside the map.
    if (cell.height() < (kTextLineCount + 1.5) * line) {
      const double side = std::min(0.45 * cell.width(), cell.height() - 2);
      paintMap(painter, {cell.topLeft(), QSizeF(side, side)}, head, colours);
      const QRectF textArea(cell.left() + side + 2, cell.top(), cell.width() - side - 2, side);
      painter.setPen(colours.muted);
      painter.drawText(textArea, Qt::AlignVCenter,
                       formatShortName(head) + '\n' +
                           toQString(getEnumName(kHeadKindNames, head.classify())).section(' ', 0, 0));
      continue;
    }
    const double side =
        std::max(0.0, std::min(cell.width() - spacing::kSmall, cell.height() - kTextLineCount * line));
    const QRectF square(cell.center().x() - side / 2, cell.top() + line + 1, side, side);
    paintMap(painter, square, head, colours);
    painter.setPen(colours.muted);
    painter.drawText(
        QRectF(cell.left(), cell.top(), cell.width(), line), Qt::AlignCenter,
        metrics.elidedText(toQString(formatComponent(head.view, head.head)), Qt::ElideLeft, cell.width()));
    QString caption = toQString(getEnumName(kHeadKindNames, head.classify()));
    if (metrics.horizontalAdvance(caption) > cell.width() - spacing::kTiny)
      caption = caption.section(' ', 0, 0);
    painter.setPen(colours.foreground);
    painter.drawText(QRectF(cell.left(), square.bottom() + 1, cell.width(), line), Qt::AlignCenter, caption);
  }
  painter.setPen(colours.muted);
  paintWeightLegend(painter, {area.left() + spacing::kTiny, area.bottom() - line, area.width(), line},
                    tr("uniform"), tr("%1 × uniform").arg(kMaxRatio), colours);
}

QString HeadGrid::describeHead(const HeadResult& head) {
  QStringList lines{toQString(fmt::format("{}: {}", formatComponent(head.view, head.head),
                                          getEnumName(kHeadKindNames, head.classify())))};
  const auto addLine = [&](const QString& name, RunningMean AttentionStatistics::* member, int decimals,
                           double factor) {
    lines << tr("%1: %2 (uniform: %L3)")
                 .arg(name,
                      toQString(Measurement::fromMean({}, head.measured.*member).format(decimals, factor)))
                 .arg(factor * (head.uniform.*member).getMean(), 0, 'f', decimals);
  };
  addLine(tr("Entropy"), &AttentionStatistics::entropy, 2, 1);
  addLine(tr("Mean rank"), &AttentionStatistics::meanRank, 1, 1);
  addLine(tr("On the nearest city, %"), &AttentionStatistics::onNearest, 1, 100);
  addLine(tr("On optimal neighbours, %"), &AttentionStatistics::onOptimal, 1, 100);
  return lines.join('\n');
}

Figure HeadGrid::makeFigure(std::span<const AnalysisResult> results, const QString& title) {
  std::vector<std::pair<QString, HeadGrid>> grids;
  for (const AnalysisResult& result : results)
    grids.emplace_back(results.size() > 1 ? toQString(result.formatLabel()) : QString(),
                       HeadGrid(result.heads));
  const auto computeGridHeight = [](const std::pair<QString, HeadGrid>& named, double width) {
    const double line = getLineHeight();
    const QSize extent = named.second.extent_;
    // Layers become columns if there is room for their names.
    const QSize shown = extent.height() > extent.width() && width / extent.height() > 4.5 * line
                            ? extent.transposed()
                            : extent;
    return (named.first.isEmpty() ? 0 : 1.4 * line) + kLegendLineCount * line +
           shown.height() *
               (std::min(width / shown.width() - spacing::kSmall, 7 * line) + kTextLineCount * line);
  };
  Figure figure{
      .title = title, .makeCsv = ContentSource::fromString(formatAnalysisCsv(results)), .hasLegend = false};
  figure.note = tr("Each map is centred on the query city, and is nine mean spacings wide.");
  figure.computeHeight = [=](double width) {
    double height = 0;
    for (const auto& named : grids) height += computeGridHeight(named, width);
    return height;
  };
  figure.paint = [=, computeHeight = figure.computeHeight](const Figure::PaintContext& context) {
    QRectF area = context.area;
    for (const auto& named : grids) {
      area.setHeight(computeGridHeight(named, area.width()) * context.area.height() /
                     computeHeight(area.width()));
      context.painter.setPen(Colours::getLight().foreground);
      context.painter.drawText(area, Qt::AlignLeft | Qt::AlignTop, named.first);
      named.second.paint(context.painter,
                         area.adjusted(0, named.first.isEmpty() ? 0 : 1.4 * getLineHeight(), 0, 0),
                         Colours::getLight());
      area.moveTop(area.bottom());
    }
  };
  return figure;
}

}  // namespace tourlab::ui
