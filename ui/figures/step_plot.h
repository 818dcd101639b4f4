#pragma once

#include <cstdint>
#include <span>

#include "core/problem/instance.h"
#include "ui/figures/plot.h"

namespace tourlab::ui {

/// The exported plot of a value at each decoding step.
class StepPlot : public Plot {
  Q_OBJECT

 public:
  enum class Kind : std::uint8_t { Regret, Entropy, Critic };

  /// `values` start at step 1. `estimates` are drawn dashed; a single one applies to every step. The y axis
  /// is labelled with the instance's unit of length.
  StepPlot(Kind kind, const Instance& instance, std::span<const double> values,
           std::span<const double> estimates);

 protected:
  void applyColours(const Colours& colours) override;

 private:
  Kind kind_;
};

/// Only the GUI thread may call it.
Figure makeStepPlotFigure(StepPlot::Kind kind, const Instance& instance, const QString& title,
                          std::span<const double> values, std::span<const double> estimates = {});

}  // namespace tourlab::ui
