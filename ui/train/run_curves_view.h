#pragma once

#include <functional>

#include "ui/models/run_curves.h"
#include "ui/models/run_library.h"
#include "ui/train/live_plot.h"
#include "ui/widgets/card.h"
#include "ui/widgets/page_figures.h"
#include "ui/widgets/segmented_control.h"

namespace tourlab::ui {

/// The selected run's main learning curve, with those of the checked runs, and a row of small plots.
class RunCurvesView : public QWidget {
  Q_OBJECT

 public:
  /// `sideView` stands beside the main plot.
  RunCurvesView(RunLibrary& library, QWidget* sideView);

  /// Call it when another run is selected.
  void clearRun();
  /// Appends the selected run's new rows, and redraws.
  void updatePlots();
  /// The step with the shortest validation length since the number of cities last changed.
  std::optional<std::int64_t> findBestStep() const;

  bool showsReward() const { return metricControl_->currentIndex() == 1; }
  void setShowsReward(bool showsReward) { metricControl_->setCurrentIndex(showsReward ? 1 : 0); }
  QList<QAction*> getMenuActions() const { return {showReward_, continueParent_}; }
  /// For the selected run's registered figures; the main plot's comes first.
  std::vector<FigureView> listFigureViews() const;

 private:
  struct SmallPlot {
    CurveMetric metric;
    std::function<double(const StepResult&)> getValue;  // NaN for a step without one
    bool isLogarithmic;
    Card* card;
    LivePlot* plot;
    std::shared_ptr<StepCurve> steps = std::make_shared<StepCurve>();
  };
  struct OtherCurve {
    std::filesystem::path run;
    QString name;
    std::vector<CurvePoint> points;
  };

  /// Null unless the selected run's parent is listed, and the step of the fork is known.
  const RunCatalogue::Relations* findForkRelations() const;
  bool plotsReward() const;
  void appendNewRows(const RunRecord& record);
  void requestOtherCurves();
  LivePlot::Series makeValidationSeries(const RunRecord& record, const QColor& colour,
                                        double stepOffset) const;
  void updateMainPlot(const RunRecord& record, const QColor& colour, double lastStep);

  RunLibrary& library_;
  SegmentedControl* metricControl_;
  QAction* showReward_;
  QAction* continueParent_;
  QWidget* continueParentButton_;
  LivePlot* mainPlot_;
  Card* mainCard_;
  std::vector<SmallPlot> smallPlots_;  // the reward is first
  std::vector<std::size_t> validationRowIndices_;
  std::vector<OtherCurve> otherCurves_;
  RunMetricsCache otherMetrics_;
  std::pair<std::vector<std::uint64_t>, bool> lastRequest_;
  Job readJob_;
};

}  // namespace tourlab::ui
