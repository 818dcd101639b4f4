#pragma once

#include <span>
#include <vector>
#include "core/analysis/analysis_results.h"
#include "ui/graphics/figure.h"
#include "ui/graphics/theme.h"

namespace tourlab::ui {

/// The heads of one model as a grid of layers × heads. Each cell has the mean attention around the query
/// city, and the head's caption.
class HeadGrid {
 public:
  explicit HeadGrid(std::vector<HeadResult> heads = {});

  /// One grid below the other, each under its model's name.
  static Figure makeFigure(std::span<const AnalysisResult> results, const QString& title);

  const std::vector<HeadResult>& getHeads() const { return heads_; }
  /// The cell of each head, with the layers as rows or as columns, whichever makes the maps larger.
  std::vector<QRectF> computeCells(const QRectF& area, double lineHeight) const;
  void paint(QPainter& painter, const QRectF& area, const Colours& colours) const;
  /// The head's numbers beside those of uniform attention.
  static QString describeHead(const HeadResult& head);

 private:
  std::vector<HeadResult> heads_;
  std::vector<QPoint> positions_;  // x is the head, and y the layer
  QSize extent_;
};

}  // namespace tourlab::ui
