#include "ui/figures/weight_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/formats/csv_cells.h"
#include "core/formats/delimited.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/tour_scene.h"
#include "ui/graphics/translation.h"

namespace tourlab::ui {
namespace {

float findScale(const WeightGrid& grid) {
  return computeWeightScale(std::ranges::max(grid.getCells()), grid.getColumnCount());
}

WeightMap::Axis makeCityAxis(const QString& title, const std::shared_ptr<const Instance>& instance,
                             const Tour& order) {
  return {title, [=](int index) { return toQString(instance->getCityLabel(order[index])); },
          std::ranges::is_sorted(order) ? QString() : tr(", in tour order")};
}

// A pooled cell is named by the first row and column of its block.
std::string formatCsv(const WeightMap& map) {
  const WeightGrid& grid = map.grid;
  const auto getFirstIndex = [](int cell, int cells, int count) {
    return (cell * count + cells - 1) / cells;
  };
  std::string csv = fmt::format("{},{},{}\n", map.rows.title.toStdString(), map.columns.title.toStdString(),
                                grid.isPooled() ? "largest_weight_in_block" : "weight");
  for (int y = 0; y < grid.getCellRowCount(); ++y) {
    const int row = getFirstIndex(y, grid.getCellRowCount(), grid.getRowCount());
    const std::string rowName = formatCsvText(map.rows.getLabel(row).toStdString());
    for (int x = 0; x < grid.getCellColumnCount(); ++x) {
      const int column = getFirstIndex(x, grid.getCellColumnCount(), grid.getColumnCount());
      csv += fmt::format("{},{},{}\n", rowName, formatCsvText(map.columns.getLabel(column).toStdString()),
                         grid.getWeight(row, column));
    }
  }
  return csv;
}

}  // namespace

WeightMap WeightMap::fromStepGrid(WeightGrid grid, const std::shared_ptr<const Instance>& instance,
                                  const Tour& order) {
  const QString sampling = grid.getRowStride() > 1 ? tr(", 1 in %1").arg(grid.getRowStride()) : QString();
  return {std::move(grid),
          {tr("step"), [](int row) { return QString::number(row + 1); }, sampling},
          makeCityAxis(tr("city"), instance, order)};
}

WeightMap WeightMap::fromEncoderGrid(WeightGrid grid, const std::shared_ptr<const Instance>& instance,
                                     const Tour& order) {
  return {std::move(grid), makeCityAxis(tr("from"), instance, order),
          makeCityAxis(tr("to"), instance, order)};
}

WeightMap WeightMap::fromTokens(std::span<const AttentionView> layerViews, const StepTokens& tokens,
                                const std::shared_ptr<const Instance>& instance, int nearCityCount) {
  const int headCount = layerViews.back().head;
  Axis rows{tr("layer"), [headCount](int row) {
              return tr("%1, head %2").arg(row / headCount + 1).arg(row % headCount + 1);
            }};
  for (int row = 0; row < std::ssize(layerViews); row += headCount)
    rows.groups.emplace_back(row, QString::number(row / headCount + 1));
  const int firstCell = StepTokens::kFirstNearToken + nearCityCount;
  const auto describeToken = [=](int column) {
    const auto getName = [&](int city) { return toQString(instance->getCityLabel(city)); };
    const int rank = column - StepTokens::kFirstNearToken;
    if (column == StepTokens::kCurrentToken) return tr("current city: %1").arg(getName(tokens.currentCity));
    if (column == StepTokens::kDestinationToken)
      return tr("start city: %1").arg(getName(tokens.destinationCity));
    if (column >= firstCell) return describeCell(tokens, column - firstCell).toLower();
    return tr("near city %1: %2")
        .arg(QString::number(rank + 1),
             rank < std::ssize(tokens.nearCities) ? getName(tokens.nearCities[rank]) : tr("none"));
  };
  Axis columns{tr("token"),
               describeToken,
               tr(": current, start, near cities, cells"),
               {{0, {}}, {StepTokens::kFirstNearToken, tr("near")}}};
  for (int ring = 0; ring < kRingCount; ++ring)
    columns.groups.emplace_back(firstCell + ring * kSectorCount, tr("ring %1").arg(ring + 1));
  return {computeTokenGrid(layerViews, tokens, nearCityCount), rows, columns};
}

QRectF WeightMap::getGridArea(const QRectF& area, const QFont& font, bool withLegend) const {
  const double line = QFontMetrics(font).lineSpacing();
  return area.adjusted((rows.groups.empty() ? 1 : 2) * line + 6, 6, -6,
                       -(columns.groups.empty() ? 1 : 2) * line - 4 - (withLegend ? line + 4 : 0));
}

QImage WeightMap::makeImage(const Colours& colours) const {
  constexpr int kShadeCount = 255;
  QList<QRgb> table{colours.background.rgb()};
  for (int shade = 0; shade < kShadeCount; ++shade)
    table << colours.getWeightColour(shade / (kShadeCount - 1.0)).rgb();
  QImage cells(grid.getCellColumnCount(), grid.getCellRowCount(), QImage::Format_Indexed8);
  cells.setColorTable(table);
  const float peak = findScale(grid);
  auto cell = grid.getCells().begin();
  for (int row = 0; row < cells.height(); ++row) {
    for (uchar& shade : std::span(cells.scanLine(row), cells.width())) {
      shade = *cell == 0 ? 0 : 1 + qRound((kShadeCount - 1) * std::sqrt(*cell / peak));
      ++cell;
    }
  }
  return cells.convertToFormat(QImage::Format_RGB32);
}

void WeightMap::paint(QPainter& painter, const QRectF& area, const QImage& cells, const Colours& colours,
                      bool withLegend) const {
  const QRectF box = getGridArea(area, painter.font(), withLegend);
  // Shrinking without smoothing would drop whole rows.
  painter.setRenderHint(QPainter::SmoothPixmapTransform,
                        cells.height() > box.height() || cells.width() > box.width());
  painter.drawImage(box, cells);
  painter.setPen(QPen(colours.border, 0));
  painter.drawRect(box.adjusted(-0.5, -0.5, 0, 0));

  const QFontMetricsF metrics(painter.font());
  const double line = metrics.lineSpacing();
  // An end label that does not fit beside the title is omitted.
  const auto drawAxisLabels = [&](const QRectF& strip, const Axis& axis, int leftIndex, int rightIndex) {
    const QString longTitle = axis.title + axis.titleSuffix;
    const QString title =
        metrics.horizontalAdvance(longTitle) < (axis.groups.empty() ? 0.6 : 1) * strip.width() ? longTitle
                                                                                               : axis.title;
    painter.setPen(colours.muted);
    for (const auto& [index, alignment] :
         {std::pair(leftIndex, Qt::AlignLeft), {rightIndex, Qt::AlignRight}}) {
      const QString label = axis.getLabel(index).simplified();
      if (axis.groups.empty() &&
          2 * metrics.horizontalAdvance(label) + line < strip.width() - metrics.horizontalAdvance(title))
        painter.drawText(strip, alignment, label);
    }
    painter.setPen(colours.foreground);
    painter.drawText(strip, Qt::AlignHCenter, title);
  };
  const auto drawGroups = [&](const Axis& axis, int count, bool isVertical) {
    const double cellSize = (isVertical ? box.height() : box.width()) / count;
    for (std::size_t i = 0; i < axis.groups.size(); ++i) {
      const auto& [firstIndex, name] = axis.groups[i];
      const double start = firstIndex * cellSize;
      const double size = (i + 1 < axis.groups.size() ? axis.groups[i + 1].first : count) * cellSize - start;
      const QRectF band = isVertical ? QRectF(box.left(), box.top() + start, box.width(), size)
                                     : QRectF(box.left() + start, box.top(), size, box.height());
      painter.setPen(QPen(makeTranslucent(colours.muted, 0.6), 0));
      if (i > 0) painter.drawLine(band.topLeft(), isVertical ? band.topRight() : band.bottomLeft());
      painter.setPen(colours.muted);
      if (!isVertical && metrics.horizontalAdvance(name) <= size)
        painter.drawText(QRectF(band.left(), box.bottom() + 2, size, line), Qt::AlignHCenter, name);
      if (isVertical && i % static_cast<std::size_t>(std::ceil(0.8 * line / size)) == 0)
        painter.drawText(
            QRectF(area.left(), band.center().y() - line / 2, box.left() - area.left() - 3, line),
            Qt::AlignRight, name);
    }
  };
  drawGroups(rows, grid.getRowCount(), true);
  drawGroups(columns, grid.getColumnCount(), false);
  const double titleTop = box.bottom() + 2 + (columns.groups.empty() ? 0 : line);
  drawAxisLabels({box.left(), titleTop, box.width(), line}, columns, 0, grid.getColumnCount() - 1);
  painter.save();
  painter.translate(area.left() + 2, box.bottom());
  painter.rotate(-90);
  drawAxisLabels({0, 0, box.height(), line}, rows, grid.getRowCount() - 1, 0);
  painter.restore();
  if (withLegend) {
    paintWeightLegend(painter, {area.left() + 2, titleTop + line + 2, area.width() - 2, line},
                      grid.isPooled() ? tr("block maximum 0") : tr("weight 0"),
                      tr("%L1, square-root scale").arg(findScale(grid), 0, 'g', 2), colours);
  }
}

Figure WeightMap::makeFigure(const QString& name, const QString& title) const {
  return {name, title, [](double width) { return std::min(width, 28 * getLineHeight()) + getLineHeight(); },
          [map = *this](const Figure::PaintContext& context) {
            map.paint(context.painter, context.area, map.makeImage(Colours::getLight()), Colours::getLight(),
                      context.withLegend);
          },
          [map = *this](const ExecutionContext&) { return formatCsv(map); }};
}

}  // namespace tourlab::ui
