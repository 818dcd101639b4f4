#pragma once

#include <QWidget>

#include <vector>

#include "ui/models/cities.h"
#include "ui/train/run_curves_view.h"
#include "ui/train/run_headlines.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/tour_grid.h"

namespace tourlab::ui {

/// The Overview tab of the selected run: its numbers, diagnosis, curves and validation tours.
class RunOverview : public QWidget {
  Q_OBJECT

 public:
  RunOverview(RunLibrary& library, Cities& cities);

  RunCurvesView& getCurves() const { return *curves_; }
  Job& getValidationSetJob() { return validationSetJob_; }
  void showSelectedRun();
  /// Requires a selected run.
  std::vector<ExportableFigure> getFigures() const;

 signals:
  void inspectionRequested(const tourlab::ui::PageState& state);

 private:
  void inspectValidationInstance(int index);

  RunLibrary& library_;
  Cities& cities_;
  RunHeadlines* headlines_;
  Banner* diagnosis_;
  TourGrid* tours_;
  RunCurvesView* curves_ = nullptr;
  Job validationSetJob_;
};

}  // namespace tourlab::ui
