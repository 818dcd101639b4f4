#include "ui/figures/pivot_map.h"

#include <QMouseEvent>

#include "core/formats/csv_cells.h"
#include "core/formats/delimited.h"
#include "core/support/names.h"
#include "ui/graphics/text_format.h"
#include "ui/graphics/text_layout.h"
#include "ui/graphics/theme.h"

namespace tourlab::ui {
namespace {

// Wraps each of `texts` to `width`, and returns the size that holds any of them.
QSizeF wrapLabels(std::span<const std::string> texts, const QFontMetricsF& metrics, double width,
                  QStringList& wrapped) {
  QSizeF size(0, 0);
  wrapped.clear();
  for (const std::string& text : texts) {
    wrapped << wrapText(toQString(text), metrics, width);
    size = size.expandedTo(measureText(wrapped.back(), metrics));
  }
  return size;
}

// The layout of the cells and their labels. Column labels wrap, or are rotated if a word is wider than a
// cell.
struct PivotLayout {
  PivotLayout(const Pivot& pivot, const QRectF& area, const QFont& font, bool withLegend) {
    const QFontMetricsF metrics(font);
    const double line = metrics.lineSpacing();
    rowLabelSize = wrapLabels(pivot.rows, metrics, area.width() / 3, rowLabels);
    bottom = area.bottom() - (withLegend ? line + spacing::kSmall : spacing::kTiny);
    grid = area.adjusted(line + spacing::kMedium + rowLabelSize.width(), spacing::kTiny, -spacing::kTiny, 0);
    const double cellWidth = grid.width() / static_cast<double>(pivot.columns.size());
    double labelHeight = 0;
    if (!pivot.columnName.empty()) {
      for (const std::string& column : pivot.columns) {
        for (const QString& word : toQString(column).replace('-', "- ").split(' '))
          isRotated |= metrics.horizontalAdvance(word) > cellWidth - spacing::kTiny;
      }
      const QSizeF size =
          wrapLabels(pivot.columns, metrics, isRotated ? qInf() : cellWidth - spacing::kTiny, columnLabels);
      labelHeight = (isRotated ? size.width() : size.height()) + line + spacing::kSmall;
    }
    grid.setBottom(bottom - labelHeight);
    cell = {cellWidth, grid.height() / static_cast<double>(pivot.rows.size())};
  }

  QRectF getCellRect(std::size_t row, std::size_t column) const {
    return {grid.topLeft() +
                QPointF(static_cast<double>(column) * cell.width(), static_cast<double>(row) * cell.height()),
            cell};
  }

  QStringList rowLabels;
  QStringList columnLabels;
  QSizeF rowLabelSize;
  QRectF grid;
  QSizeF cell;
  double bottom = 0;
  bool isRotated = false;
};

void drawRotatedText(QPainter& painter, const QRectF& box, int flags, const QString& text) {
  painter.save();
  painter.translate(box.bottomLeft());
  painter.rotate(-90);
  painter.drawText(QRectF({}, box.size().transposed()), flags | Qt::TextDontClip, text);
  painter.restore();
}

// Omits the interval, and then the mean, if the text does not fit.
void paintCell(QPainter& painter, const QRectF& box, const ResultCell& cell, const QColor& fill,
               const Colours& colours) {
  painter.save();
  painter.fillRect(box.adjusted(0.5, 0.5, -0.5, -0.5), fill);
  QFont font = painter.font();
  // On screen, a large cell gets larger type.
  if (const QFont large = getFont(TextRole::Title);
      dynamic_cast<const QWidget*>(painter.device()) != nullptr &&
      box.width() > 10 * QFontMetricsF(large).height() && box.height() > 3 * QFontMetricsF(large).height())
    font = large;
  font.setBold(cell.isWinner);
  painter.setFont(font);
  painter.setPen(qGray(fill.rgb()) < 135 ? Qt::white : Colours::getLight().foreground);
  const QString fullText = toQString(cell.toString());
  for (const QString& text :
       {fullText, QString(fullText).replace(" ±", "\n±"), fullText.section(' ', 0, 0)}) {
    const QSizeF size = QFontMetricsF(font).size(0, text);
    if (size.width() + 4 > box.width() || size.height() > box.height()) continue;
    painter.drawText(box, Qt::AlignCenter, text);
    break;
  }
  painter.setPen(QPen(colours.blue, 2.5, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  if (cell.isWinner) painter.drawRect(box.adjusted(1.5, 1.5, -1.5, -1.5));
  painter.restore();
}

// Where rows or columns are narrower than a line of text, only every few are labelled.
void paintLabels(QPainter& painter, const QRectF& area, const Pivot& pivot, const PivotLayout& layout,
                 const Colours& colours, const FigureStyle& style) {
  const double line = QFontMetricsF(painter.font()).lineSpacing();
  painter.setPen(colours.muted);
  drawRotatedText(painter, {area.left() + 2, layout.grid.top(), line, layout.grid.height()}, Qt::AlignCenter,
                  style.yAxis.label.value_or(toQString(pivot.rowName)));
  if (!pivot.columnName.empty()) {
    painter.drawText(QRectF(layout.grid.left(), layout.bottom - line, layout.grid.width(), line),
                     Qt::AlignCenter | Qt::TextDontClip,
                     style.xAxis.label.value_or(toQString(pivot.columnName)));
  }
  painter.setPen(colours.foreground);
  for (qsizetype row = 0; row < layout.rowLabels.size();
       row += qCeil(layout.rowLabelSize.height() / layout.cell.height())) {
    const QRectF cell = layout.getCellRect(row, 0);
    painter.drawText(QRectF(QPointF(area.left(), cell.top()), cell.bottomLeft() - QPointF(spacing::kTiny, 0)),
                     Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, layout.rowLabels[row]);
  }
  for (qsizetype column = 0; column < layout.columnLabels.size();
       column += qCeil(line / layout.cell.width())) {
    const QRectF labelRect(layout.getCellRect(0, column).left(), layout.grid.bottom() + spacing::kTiny,
                           layout.cell.width(), line);
    if (layout.isRotated) {
      drawRotatedText(painter, labelRect, Qt::AlignRight | Qt::AlignVCenter, layout.columnLabels[column]);
    } else {
      painter.drawText(labelRect, Qt::AlignHCenter | Qt::TextDontClip, layout.columnLabels[column]);
    }
  }
}

void paintPivot(QPainter& painter, const QRectF& area, const Pivot& pivot, const Colours& colours,
                const FigureStyle& style) {
  const bool withLegend = style.withLegend;
  const PivotLayout layout(pivot, area, painter.font(), withLegend);
  if (layout.cell.isEmpty()) return;
  double minValue = std::numeric_limits<double>::infinity();
  double maxValue = -minValue;
  for (const Pivot::Cell& cell : pivot.cells) {
    minValue = std::min(minValue, cell.value.number.value_or(minValue));
    maxValue = std::max(maxValue, cell.value.number.value_or(maxValue));
  }
  for (std::size_t row = 0; row < pivot.rows.size(); ++row) {
    for (std::size_t column = 0; column < pivot.columns.size(); ++column) {
      const ResultCell& cell = pivot.getCell(row, column).value;
      const QColor fill =
          !cell.number ? colours.grid
                       : colours.getWeightColour(
                             maxValue > minValue ? (maxValue - *cell.number) / (maxValue - minValue) : 0.5);
      paintCell(painter, layout.getCellRect(row, column), cell, fill, colours);
    }
  }
  paintLabels(painter, area, pivot, layout, colours, style);
  if (!withLegend || maxValue < minValue) return;
  const auto formatValue = [&](double value) {
    return toQString(ResultCell::fromNumber(value, getDecimalCount(pivot.metric)).toString());
  };
  paintWeightLegend(painter, {area.left() + 6, layout.bottom + 4, area.width() - 8, getLineHeight()},
                    toQString(getEnumName(kSweepMetricNames, pivot.metric)) + "  " + formatValue(maxValue),
                    formatValue(minValue), colours);
}

std::string formatCsv(const Pivot& pivot) {
  const bool hasColumns = !pivot.columnName.empty();
  std::string csv =
      fmt::format("{},{}{},interval95,winner\n", pivot.rowName, hasColumns ? pivot.columnName + "," : "",
                  getEnumName(kSweepMetricNames, pivot.metric));
  for (std::size_t row = 0; row < pivot.rows.size(); ++row) {
    for (std::size_t column = 0; column < pivot.columns.size(); ++column) {
      const ResultCell& cell = pivot.getCell(row, column).value;
      csv += fmt::format("{},{}{},{},{}\n", pivot.rows[row], hasColumns ? pivot.columns[column] + "," : "",
                         formatCsvNumber(cell.number), formatCsvNumber(cell.interval), cell.isWinner);
    }
  }
  return csv;
}

}  // namespace

Figure makePivotFigure(const Pivot& pivot, const QString& name, const QString& title) {
  const auto computeHeight = [pivot](double width) {
    const PivotLayout trial(pivot, {0, 0, width, 0}, getFigureFont(), true);
    const auto rowCount = static_cast<double>(pivot.rows.size());
    const double gridHeight = std::clamp(2.5 * rowCount, 6.0, 40.0) * getLineHeight();
    return std::max(gridHeight, rowCount * (trial.rowLabelSize.height() + 2)) - trial.grid.height();
  };
  Figure figure{name, title, computeHeight,
                [pivot](const Figure::PaintContext& context) {
                  paintPivot(context.painter, context.area, pivot, Colours::getLight(), *context.style);
                },
                [pivot](const ExecutionContext&) { return formatCsv(pivot); }};
  figure.parts.yAxis = {toQString(pivot.rowName)};
  if (!pivot.columnName.empty()) figure.parts.xAxis = {toQString(pivot.columnName)};
  return figure;
}

void PivotMap::setPivot(std::optional<Pivot> pivot) {
  pivot_ = std::move(pivot);
  update();
}

QRectF PivotMap::getCellRect(std::size_t row, std::size_t column) const {
  return PivotLayout(*pivot_, rect(), font(), true).getCellRect(row, column);
}

void PivotMap::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Colours colours = Colours::fromPalette(palette());
  painter.setPen(colours.muted);
  pivot_ ? paintPivot(painter, rect(), *pivot_, colours, {})
         : painter.drawText(rect(), Qt::AlignCenter, tr("These runs differ only in their seeds."));
}

const Pivot::Cell* PivotMap::findCell(QPointF pixel) const {
  if (!pivot_) return nullptr;
  const PivotLayout layout(*pivot_, rect(), font(), true);
  for (std::size_t i = 0; i < pivot_->cells.size(); ++i) {
    if (layout.getCellRect(i / pivot_->columns.size(), i % pivot_->columns.size()).contains(pixel))
      return &pivot_->cells[i];
  }
  return nullptr;
}

void PivotMap::mousePressEvent(QMouseEvent* event) {
  if (const Pivot::Cell* cell = findCell(event->position());
      cell != nullptr && event->button() == Qt::LeftButton)
    emit runsSelected(cell->runs);
}

void PivotMap::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const Pivot::Cell* cell = findCell(event->position())) emit runsActivated(cell->runs);
}

}  // namespace tourlab::ui
