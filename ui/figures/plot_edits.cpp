#include "ui/figures/plot_edits.h"

#include "core/support/error.h"
#include "ui/graphics/text_layout.h"
#include "ui/graphics/theme.h"

namespace tourlab::ui {
namespace {

template <class PenOrBrush>
PenOrBrush recolour(PenOrBrush paint, const QColor& colour) {
  paint.setColor(makeTranslucent(colour, paint.color().alphaF()));
  return paint;
}

}  // namespace

PlotEdits::~PlotEdits() {
  for (; !undoSteps_.empty(); undoSteps_.pop_back()) undoSteps_.back()();
}

void PlotEdits::editAxis(QCPAxis* axis, const FigureStyle::Axis& style, double maxLabelLength) {
  const double lower = style.min.value_or(axis->range().lower);
  const double upper = style.max.value_or(axis->range().upper);
  const char* name = axis->orientation() == Qt::Horizontal ? "x" : "y";
  if (lower >= upper || !QCPRange::validRange(lower, upper))
    throw InputError("the {} range must have MIN < MAX, got {:g}..{:g}", name, lower, upper);
  if (axis->scaleType() == QCPAxis::stLogarithmic && lower <= 0)
    throw InputError("the {} range of a logarithmic axis must be positive, got {:g}..{:g}", name, lower,
                     upper);
  undoSteps_.emplace_back([axis, label = axis->label(), range = axis->range()] {
    axis->setLabel(label);
    axis->setRange(range);
  });
  axis->setLabel(
      wrapText(style.label.value_or(axis->label()), QFontMetricsF(axis->labelFont()), maxLabelLength));
  axis->setRange(lower, upper);
}

void PlotEdits::editPlottable(QCPAbstractPlottable* plottable, const FigureStyle::Series& style) {
  undoSteps_.emplace_back([plottable, name = plottable->name(), isVisible = plottable->visible(),
                           pen = plottable->pen(), brush = plottable->brush()] {
    plottable->setName(name);
    plottable->setVisible(isVisible);
    plottable->setPen(pen);
    plottable->setBrush(brush);
  });
  plottable->setName(style.label.value_or(plottable->name()));
  plottable->setVisible(plottable->visible() && style.isVisible);
  if (!style.colour.isValid()) return;
  plottable->setPen(recolour(plottable->pen(), style.colour));
  plottable->setBrush(recolour(plottable->brush(), style.colour));
  if (auto* graph = qobject_cast<QCPGraph*>(plottable)) {
    QCPScatterStyle scatter = graph->scatterStyle();
    undoSteps_.emplace_back([graph, scatter] { graph->setScatterStyle(scatter); });
    if (scatter.isPenDefined()) scatter.setPen(recolour(scatter.pen(), style.colour));
    scatter.setBrush(recolour(scatter.brush(), style.colour));
    graph->setScatterStyle(scatter);
  }
}

QColor getPlottableColour(const QCPAbstractPlottable& plottable) {
  const auto* graph = qobject_cast<const QCPGraph*>(&plottable);
  return graph != nullptr && graph->scatterStyle().isPenDefined() ? graph->scatterStyle().pen().color()
                                                                  : plottable.pen().color();
}

}  // namespace tourlab::ui
