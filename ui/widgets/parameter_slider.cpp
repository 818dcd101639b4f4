#include "ui/widgets/parameter_slider.h"

#include <algorithm>
#include <cmath>

namespace tourlab::ui {

ParameterSlider::ParameterSlider(double minValue, double maxValue, bool isPowerOfTwo, bool includesZero)
    : QSlider(Qt::Horizontal) {
  if (includesZero) values_.push_back(0);
  const std::vector<double> factors =
      isPowerOfTwo ? std::vector<double>{1, 1.5} : std::vector<double>{1, 1.5, 2, 3, 5, 7};
  for (int power = 0; values_.empty() || values_.back() < maxValue; ++power) {
    for (const double factor : factors)
      values_.push_back(minValue * factor * std::pow(isPowerOfTwo ? 2 : 10, power));
  }
  std::erase_if(values_, [&](double each) { return each > 1.001 * maxValue; });
  setRange(0, static_cast<int>(values_.size()) - 1);
  setPageStep(1);
}

void ParameterSlider::showParameterValue(double parameterValue) {
  if (isSliderDown()) return;
  const auto nearest =
      std::ranges::min_element(values_, {}, [&](double each) { return std::abs(each - parameterValue); });
  const QSignalBlocker signalBlocker(this);
  setValue(static_cast<int>(nearest - values_.begin()));
}

}  // namespace tourlab::ui
