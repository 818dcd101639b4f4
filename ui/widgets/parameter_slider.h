#pragma once

#include <QSlider>

#include <vector>

namespace tourlab::ui {

/// A slider over round values on a logarithmic scale.
class ParameterSlider : public QSlider {
 public:
  /// Both limits must be positive. With `includesZero`, the left end is 0.
  ParameterSlider(double minValue, double maxValue, bool isPowerOfTwo, bool includesZero);

  double getParameterValue() const { return values_.at(sliderPosition()); }
  /// Moves the handle to the nearest position, without a signal.
  void showParameterValue(double parameterValue);

 private:
  std::vector<double> values_;
};

}  // namespace tourlab::ui
