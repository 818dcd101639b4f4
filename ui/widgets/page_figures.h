#pragma once

#include <QWidget>

#include <optional>
#include <string>
#include <vector>

#include "ui/figures/registry.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

/// How a page shows a registered figure.
struct FigureView {
  std::string kind;
  const QWidget* widget = nullptr;  ///< its context menu offers the figure
  /// The live view, with its zoom, in place of the registered builder.
  std::optional<Figure> liveFigure = {};
  FigureOptions options = {};  ///< for the builder, and for the command that draws it again
  QString label = {};          ///< in place of the registered label
  QString fileStem = {};       ///< in place of the kind, in the suggested file name
  bool isOffered = true;       ///< false removes the figure from the page
};

/// A page's figures: `views` in their order, and then every other registered figure that is available for one
/// of `inputs`. A view without a live figure is omitted if it is unavailable. Suggested file names start with
/// `namePrefix`.
std::vector<ExportableFigure> listPageFigures(const std::vector<FigureInput>& inputs,
                                              const QString& namePrefix, std::vector<FigureView> views);

}  // namespace tourlab::ui
