#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "core/analysis/trace_summary.h"
#include "ui/graphics/figure.h"
#include "ui/graphics/theme.h"

namespace tourlab::ui {

/// A heat map of weights, on a square-root scale so that small weights are visible. A weight of exactly 0 is
/// blank.
struct WeightMap {
  struct Axis {
    QString title;
    std::function<QString(int)> getLabel;  ///< of a row or column index
    QString titleSuffix = {};              ///< appended to the title if it fits
    /// The first index and the name of each group, if the axis has groups. They replace the end labels.
    std::vector<std::pair<int, QString>> groups = {};
  };

  /// Steps × cities, and cities × cities.
  static WeightMap fromStepGrid(WeightGrid grid, const std::shared_ptr<const Instance>& instance,
                                const Tour& order);
  static WeightMap fromEncoderGrid(WeightGrid grid, const std::shared_ptr<const Instance>& instance,
                                   const Tour& order);

  /// A step encoder's layers and heads × its tokens, at one step. `layerViews` excludes the output.
  static WeightMap fromTokens(std::span<const AttentionView> layerViews, const StepTokens& tokens,
                              const std::shared_ptr<const Instance>& instance, int nearCityCount);

  QRectF getGridArea(const QRectF& area, const QFont& font, bool withLegend) const;
  /// One pixel for each cell, as `paint` expects.
  QImage makeImage(const Colours& colours) const;
  void paint(QPainter& painter, const QRectF& area, const QImage& cells, const Colours& colours,
             bool withLegend) const;
  Figure makeFigure(const QString& name, const QString& title) const;

  WeightGrid grid;
  Axis rows;
  Axis columns;
};

}  // namespace tourlab::ui
