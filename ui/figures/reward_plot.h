#pragma once

#include "core/evaluation/validation.h"
#include "ui/figures/plot.h"

namespace tourlab::ui {

/// A run's training and validation reward, with its edits and with lines for random tours, nearest neighbour
/// and the reference.
class RewardPlot : public Plot {
 public:
  /// All the samples of a curve, and the downsampled points that are drawn.
  struct StreamedCurve {
    CurveSource source;
    Curve points;
  };

  /// `training` must not be empty. `referenceLengths` are those of the last stage, and may be null.
  RewardPlot(const StreamedCurve& training, const StreamedCurve& validation, const Plan& plan,
             const ReferenceLengths* referenceLengths);

 protected:
  void applyColours(const Colours& colours) override;

 private:
  QCPGraph* addCurve(const QString& name, const StreamedCurve& curve);
  void addReferenceLines(const ReferenceLengths& lengths, double fromStep);

  Solver referenceSolver_ = Solver::Lk;
};

}  // namespace tourlab::ui
