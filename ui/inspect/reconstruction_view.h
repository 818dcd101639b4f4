#pragma once

#include <QAction>

#include <memory>
#include <optional>
#include <utility>

#include "ui/inspect/inspector_view.h"

namespace tourlab::ui {

/// The gap, or without a reference the length, after each iteration of reconstruction.
class ReconstructionView : public InspectorView {
  Q_OBJECT

 public:
  /// `discardAction` becomes a button.
  explicit ReconstructionView(QAction* discardAction);
  bool isAvailable(const InspectorState& state) const override { return state.showsReconstruction(); }

  /// Requires that the view is available.
  ExportableFigure makeFigure(const QString& namePrefix) const;

 protected:
  void refresh() override;

 private:
  class GapPlot;

  GapPlot* plot_;
  std::pair<std::shared_ptr<const ReconstructedTour>, double> shownResult_;  // with its reference length
};

}  // namespace tourlab::ui
