#include "ui/figures/parallel_coordinates.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/names.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/text_layout.h"

namespace tourlab::ui {
namespace {

using Band = ParallelCoordinates::Band;
using Axes = std::vector<ParallelCoordinates::Axis>;

// Sets the ticks and the range of `axis`, and returns each setting's coordinate on it.
std::map<std::size_t, double> computeAxisCoordinates(const SweepSlice& slice, std::size_t key,
                                                     ParallelCoordinates::Axis& axis) {
  const SweepSchedule& schedule = *slice.schedule;
  const std::optional<Axis::Range> range = findRange(schedule, key);
  std::map<std::size_t, double> coordinates;
  for (const Level& level : groupByLevel(schedule, key, slice.runs)) {
    const bool isDrawn = range && level.label != kNotApplicable;
    if (!isDrawn)
      axis.ticks.emplace_back(range ? -0.25 : static_cast<double>(axis.ticks.size()), toQString(level.label));
    for (const std::size_t run : level.runs) {
      const std::size_t point = schedule.runs[run].pointIndex;
      coordinates[point] =
          isDrawn ? range->computeFraction(parseReal(schedule.points[point].values[key]).value_or(0))
                  : axis.ticks.back().first;
    }
  }
  for (const double fraction : {0.0, 0.5, 1.0}) {
    if (range) axis.ticks.emplace_back(fraction, QString::number(range->interpolate(fraction), 'g', 3));
  }
  axis.minValue = axis.ticks.front().first;
  axis.maxValue = axis.ticks.back().first;
  return coordinates;
}

double computeMaxWordWidth(const QString& text, const QFontMetricsF& metrics) {
  double width = 0;
  for (const QString& word : QString(text).replace('-', "- ").split(' '))
    width = std::max(width, metrics.horizontalAdvance(word) + 1);
  return width;
}

// Empty if the bands would leave too little space for the lines.
std::vector<Band> layOutVerticalBands(const Axes& axes, const QRectF& area, const QFontMetricsF& metrics) {
  const double line = metrics.lineSpacing();
  std::vector<Band> bands;
  double left = area.left() + spacing::kTiny;
  double nameHeight = 0;
  for (const ParallelCoordinates::Axis& axis : axes) {
    double width = line;
    for (const auto& [coordinate, label] : axis.ticks)
      width = std::max(width, metrics.horizontalAdvance(label));
    width += spacing::kSmall;
    const double nameWidth = std::max(width, computeMaxWordWidth(axis.name, metrics));
    nameHeight = std::max(nameHeight, measureText(wrapText(axis.name, metrics, nameWidth), metrics).height());
    bands.push_back({{left + (nameWidth - width) / 2, 0, width, 0},
                     {left, 0, nameWidth, 0},
                     {},
                     axis.minValue,
                     axis.maxValue});
    left += nameWidth;
  }
  const double gap =
      (area.right() - spacing::kTiny - left) / std::max(1.0, static_cast<double>(axes.size()) - 1);
  if (gap < 1.5 * line) return {};
  for (double offset = 0; Band& band : bands) {
    band.nameRect = {band.nameRect.left() + offset, area.top() + spacing::kTiny, band.nameRect.width(),
                     nameHeight};
    band.rect = {QPointF(band.rect.left() + offset, band.nameRect.bottom() + spacing::kTiny),
                 QPointF(band.rect.right() + offset, area.bottom() - spacing::kTiny)};
    const double x = band.rect.center().x();
    band.scale = {x, band.rect.bottom() - line, x, band.rect.top() + line};
    offset += gap;
  }
  return bands;
}

int countLabelRows(const ParallelCoordinates::Axis& axis, const Band& band, const QFontMetricsF& metrics) {
  constexpr int kMaxRowCount = 4;
  int rowCount = 1;
  for (std::size_t i = 0; i + rowCount < axis.ticks.size() && rowCount < kMaxRowCount;) {
    const auto& [first, firstLabel] = axis.ticks[i];
    const auto& [second, secondLabel] = axis.ticks[i + rowCount];
    if (band.mapToPixel(second).x() - band.mapToPixel(first).x() >
        (metrics.horizontalAdvance(firstLabel) + metrics.horizontalAdvance(secondLabel)) / 2 +
            spacing::kTiny) {
      ++i;
    } else {
      ++rowCount;
    }
  }
  return rowCount;
}

std::vector<Band> layOutHorizontalBands(const Axes& axes, const QRectF& area, const QFontMetricsF& metrics) {
  double nameWidth = 0;
  for (const ParallelCoordinates::Axis& axis : axes)
    nameWidth = std::max(nameWidth, computeMaxWordWidth(axis.name, metrics));
  const double left = area.left() + nameWidth + spacing::kSmall;
  const double right = area.right() - spacing::kTiny;
  const double margin = 0.7 * metrics.lineSpacing();  // for a name of two lines
  std::vector<Band> bands;
  double top = area.top() + margin;
  for (const ParallelCoordinates::Axis& axis : axes) {
    const auto computeInset = [&](std::size_t tick) {
      return spacing::kTiny +
             (axis.ticks.empty() ? 0 : metrics.horizontalAdvance(axis.ticks[tick].second) / 2);
    };
    Band band{{},
              {},
              {left + computeInset(0), 0, right - computeInset(axis.ticks.size() - 1), 0},
              axis.minValue,
              axis.maxValue};
    band.labelRowCount = countLabelRows(axis, band, metrics);
    band.rect = {left, top, right - left, band.labelRowCount * metrics.lineSpacing() + 2};
    top = band.rect.bottom();
    bands.push_back(band);
  }
  const double gap = (area.bottom() - margin - top) / std::max(1.0, static_cast<double>(axes.size()) - 1);
  for (double offset = 0; Band& band : bands) {
    band.rect.translate(0, offset);
    band.scale.translate(0, band.rect.center().y());
    band.nameRect = {area.left() + spacing::kTiny, band.rect.top(), nameWidth, band.rect.height()};
    offset += gap;
  }
  return bands;
}

// Omits a tick whose label would still overlap the previous one in its row.
void paintLabels(QPainter& painter, const ParallelCoordinates::Axis& axis, const Band& band) {
  const QFontMetricsF metrics(painter.font());
  painter.drawText(
      band.nameRect,
      (band.isVertical() ? Qt::AlignHCenter | Qt::AlignBottom : Qt::AlignVCenter) | Qt::TextDontClip,
      wrapText(axis.name, metrics, band.nameRect.width()));
  std::vector<QRectF> previousBoxes(band.labelRowCount);
  for (int index = 0; const auto& [coordinate, label] : axis.ticks) {
    const int row = index++ % band.labelRowCount;
    QRectF box(0, 0, metrics.horizontalAdvance(label), metrics.height());
    box.moveCenter(band.mapToPixel(coordinate) +
                   QPointF(0, (row - (band.labelRowCount - 1) / 2.0) * metrics.lineSpacing()));
    if (box.intersects(previousBoxes[row])) continue;
    previousBoxes[row] = box;
    painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, label);
  }
}

}  // namespace

QPointF Band::mapToPixel(double coordinate) const {
  return scale.pointAt(maxValue > minValue ? (coordinate - minValue) / (maxValue - minValue) : 0.5);
}

double Band::mapToCoordinate(QPointF pixel) const {
  return std::lerp(
      minValue, maxValue,
      isVertical() ? (pixel.y() - scale.y1()) / scale.dy() : (pixel.x() - scale.x1()) / scale.dx());
}

ParallelCoordinates::ParallelCoordinates(const SweepSlice& slice) : sweepSlice(slice) {
  const SweepSchedule& schedule = *slice.schedule;
  for (RunSet& runs : groupByPoint(schedule, slice.runs)) lines.push_back({{}, std::move(runs)});
  for (const std::size_t key : slice.getVaryingKeys()) {
    const auto coordinates =
        computeAxisCoordinates(slice, key, axes.emplace_back(Axis{toQString(schedule.keys[key])}));
    for (Line& line : lines)
      line.coordinates.push_back(coordinates.at(schedule.runs[line.runs.front()].pointIndex));
  }
  Axis& outcome =
      axes.emplace_back(Axis{toQString(getEnumName(kSweepMetricNames, slice.metric)), qQNaN(), qQNaN()});
  for (Line& line : lines) {
    const double value =
        line.coordinates.emplace_back(SeedMean(schedule, line.runs, slice.metric).mean.value_or(qQNaN()));
    outcome.minValue = std::fmin(outcome.minValue, value);
    outcome.maxValue = std::fmax(outcome.maxValue, value);
  }
  for (int tick = 0; tick < (outcome.maxValue > outcome.minValue    ? 5
                             : outcome.maxValue == outcome.minValue ? 1
                                                                    : 0);
       ++tick) {
    const double value = std::lerp(outcome.minValue, outcome.maxValue, tick / 4.0);
    outcome.ticks.emplace_back(
        value, toQString(ResultCell::fromNumber(value, getDecimalCount(slice.metric)).toString()));
  }
  std::ranges::stable_sort(lines, std::greater(), [](const Line& line) {
    return std::isnan(line.coordinates.back()) ? std::numeric_limits<double>::infinity()
                                               : line.coordinates.back();
  });
}

bool ParallelCoordinates::isSelected(const Line& line) const {
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const auto brush = brushes.find(axes[axis].name);
    const double coordinate = line.coordinates[axis];
    if (brush != brushes.end() &&
        (std::isnan(coordinate) || coordinate < brush->second.first || coordinate > brush->second.second))
      return false;
  }
  return true;
}

RunSet ParallelCoordinates::listSelectedRuns() const {
  RunSet runs;
  for (const Line& line : lines) {
    if (isSelected(line)) runs.insert(runs.end(), line.runs.begin(), line.runs.end());
  }
  std::ranges::sort(runs);
  return runs;
}

std::vector<Band> ParallelCoordinates::layOutBands(const QRectF& area, const QFont& font) const {
  std::vector<Band> bands = layOutVerticalBands(axes, area, QFontMetricsF(font));
  return bands.empty() ? layOutHorizontalBands(axes, area, QFontMetricsF(font)) : bands;
}

std::vector<QLineF> ParallelCoordinates::listSegments(const Line& line,
                                                      const std::vector<Band>& bands) const {
  // Lines with equal coordinates are offset, so that all remain visible.
  const double spread =
      spacing::kSmall * (static_cast<double>(&line - lines.data()) / static_cast<double>(lines.size()) - 0.5);
  const auto getEnd = [&](std::size_t axis, double side) {
    const Band& band = bands[axis];
    const double offset = axis + 1 < axes.size() ? spread : 0;
    return band.mapToPixel(line.coordinates[axis]) + (band.isVertical()
                                                          ? QPointF(side * band.rect.width() / 2, offset)
                                                          : QPointF(offset, side * band.rect.height() / 2));
  };
  std::vector<QLineF> segments;
  for (std::size_t axis = 1; axis < axes.size() && !std::isnan(line.coordinates[axis]); ++axis)
    segments.emplace_back(getEnd(axis - 1, 1), getEnd(axis, -1));
  return segments;
}

void ParallelCoordinates::paint(QPainter& painter, const QRectF& area, const Colours& colours) const {
  const std::vector<Band> bands = layOutBands(area, painter.font());
  // Thousands of thick, antialiased lines would be slow.
  const bool isFine = lines.size() <= 150;
  painter.setRenderHint(QPainter::Antialiasing, isFine);
  const Axis& outcome = axes.back();
  for (const bool isHighlighted : {false, true}) {
    for (const Line& line : lines) {
      if (isHighlighted != (isSelected(line) && !std::isnan(line.coordinates.back()))) continue;
      const double relativeScore =
          outcome.maxValue > outcome.minValue
              ? (outcome.maxValue - line.coordinates.back()) / (outcome.maxValue - outcome.minValue)
              : 1;
      painter.setPen(isHighlighted
                         ? QPen(colours.getWeightColour(0.25 + 0.65 * relativeScore), isFine ? 1.4 : 0)
                         : QPen(colours.grid, 0));
      const std::vector<QLineF> segments = listSegments(line, bands);
      painter.drawLines(segments.data(), static_cast<int>(segments.size()));
    }
  }
  painter.setPen(colours.foreground);
  for (std::size_t index = 0; index < axes.size(); ++index) {
    const Band& band = bands[index];
    painter.fillRect(band.rect, colours.grid);
    if (const auto brush = brushes.find(axes[index].name); brush != brushes.end()) {
      const QPointF across =
          band.isVertical() ? QPointF(band.rect.width(), 0) : QPointF(0, band.rect.height());
      const QRectF brushRect(band.mapToPixel(brush->second.first) - across,
                             band.mapToPixel(brush->second.second) + across);
      painter.fillRect(brushRect.normalized() & band.rect, makeTranslucent(colours.blue, 0.3));
    }
    paintLabels(painter, axes[index], band);
  }
}

Figure ParallelCoordinates::makeFigure(const QString& name, const QString& title) const {
  const auto computeHeight = [all = *this](double width) {
    const std::vector<Band> bands = all.layOutBands({0, 0, width, width}, getFigureFont());
    double height = 0;
    for (const Band& band : bands) height += band.rect.height() + 2.5 * getLineHeight();
    return bands.front().isVertical() ? 18 * getLineHeight() : height;
  };
  return {.name = name,
          .title = title,
          .computeHeight = computeHeight,
          .paint =
              [all = *this](const Figure::PaintContext& context) {
                all.paint(context.painter, context.area, Colours::getLight());
              },
          .makeCsv =
              [slice = sweepSlice](const ExecutionContext&) {
                return makePointsTable(*slice.schedule, slice.runs, slice.metric).toCsv();
              },
          .hasLegend = false,
          .note = QObject::tr("A line for each setting; darker is better. ") +
                  toQString(sweepSlice.describeTraining())};
}

}  // namespace tourlab::ui
