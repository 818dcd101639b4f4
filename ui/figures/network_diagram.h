#pragma once

#include <map>
#include <string>
#include <vector>
#include "core/neural/network_description.h"
#include "core/neural/update_record.h"
#include "ui/graphics/figure.h"
#include "ui/graphics/theme.h"

namespace tourlab::ui {

/// A network as a column of blocks, with their output shapes, their parameter counts and, in training, their
/// norms.
struct NetworkDiagram {
  static NetworkDiagram fromConfig(const Config& config);

  double computeHeight(double lineHeight) const;
  QRectF computeBlockRect(std::size_t index, const QRectF& area, double lineHeight) const;
  /// `selectedIndex` may be -1.
  void paint(QPainter& painter, const QRectF& area, const Colours& colours, int selectedIndex = -1) const;
  Figure makeFigure(const QString& title) const;

  std::vector<NetworkBlock> blocks = {};
  QString input = {};
  QString output = {};
  std::map<std::string, BlockNorms> norms = {};  ///< of one step; empty if none was recorded
};

}  // namespace tourlab::ui
