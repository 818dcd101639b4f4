#pragma once

#include <span>

#include "ui/figures/plot.h"
#include "ui/models/sweep_slice.h"

namespace tourlab::ui {

/// Means over seeds with their 95% confidence intervals. Each represents a set of a sweep's runs. They may be
/// computed on any thread.
struct IntervalMeans {
  struct Mean {
    double position;  ///< the coordinate on the other axis
    ResultCell value;
    QString label;
    RunSet runs;
    bool isMarked = false;
  };

  /// A row for each value of each parameter, on matched settings of the others. `conclusions` are those of
  /// `slice`.
  static IntervalMeans computeEffects(const SweepSlice& slice, std::span<const AxisConclusion> conclusions);
  /// Each setting's metric against its training time.
  static IntervalMeans computeTimes(const SweepSlice& slice);

  std::vector<Mean> means = {};
  SweepMetric metric = SweepMetric::TestGap;
  QStringList rowNames = {};  ///< for effects
  QString markedName = {};    ///< the legend entry of the means with `isMarked`
  QString note = {};
  std::string csv = {};
};

class IntervalPlot : public Plot {
  Q_OBJECT

 public:
  /// The orientation is that of the axis that shows the means: horizontal for effects, and vertical for
  /// times.
  explicit IntervalPlot(Qt::Orientation values);
  void setMeans(IntervalMeans means);

 signals:
  void runsSelected(const tourlab::RunSet& runs);
  void runsActivated(const tourlab::RunSet& runs);

 protected:
  void applyColours(const Colours& colours) override;
  QString formatNote() const override { return data_.note; }
  Figure::CsvProducer makeCsvProducer() const override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  using Mean = IntervalMeans::Mean;

  const Mean* findMean(QPointF pixel) const;

  IntervalMeans data_;
  QCPGraph* meanGraph_;
  QCPGraph* markedGraph_;
  QCPErrorBars* intervals_;
};

}  // namespace tourlab::ui
