#include "core/analysis/trace_summary.h"

#include <algorithm>

#include "core/support/error.h"

namespace tourlab {

WeightGrid::WeightGrid(int rows, int columns, int rowStride)
    : rowCount_(rows),
      columnCount_(columns),
      rowStride_(rowStride),
      cells_(static_cast<std::size_t>(getCellRowCount()) * getCellColumnCount()) {}

std::size_t WeightGrid::getCellIndex(int row, int column) const {
  return row * getCellRowCount() / rowCount_ * getCellColumnCount() +
         column * getCellColumnCount() / columnCount_;
}

void WeightGrid::setRow(int row, const float* weights, const Tour& order) {
  for (int column = 0; column < columnCount_; ++column) {
    float& cell = cells_[getCellIndex(row, column)];
    cell = std::max(cell, weights[order[column]]);
  }
}

WeightGrid computeStepGrid(const Trace& trace, std::size_t view, const Tour& order,
                           const ExecutionContext& context) {
  const auto cityCount = static_cast<int>(order.size());
  WeightGrid grid(cityCount - 1, cityCount, 1 + (cityCount - 1) / (kMaxGridStepCount + 1));
  for (int step = 1; step < cityCount; step += grid.getRowStride()) {
    if (context.stopToken.stop_requested()) throw Cancelled();
    grid.setRow(step - 1, trace.computeViewWeights(step, view).data(), order);
    context.reportProgress(static_cast<double>(step) / cityCount);
  }
  return grid;
}

WeightGrid computeEncoderGrid(const AttentionView& view, const Tour& order) {
  const auto cityCount = static_cast<int>(order.size());
  WeightGrid grid(cityCount, cityCount);
  for (int row = 0; row < cityCount; ++row) grid.setRow(row, &view.weights[order[row] * order.size()], order);
  return grid;
}

WeightGrid computeTokenGrid(std::span<const AttentionView> views, const StepTokens& tokens,
                            int nearCityCount) {
  const int columnCount = StepTokens::getMaxTokenCount(nearCityCount);
  const auto cellTokens = tokens.listCellTokens();
  WeightGrid grid(static_cast<int>(views.size()), columnCount);
  for (int row = 0; row < grid.getRowCount(); ++row) {
    const std::vector<float>& tokenWeights = views[row].tokenWeights;
    std::vector<float> weights(tokenWeights.begin(), tokenWeights.begin() + StepTokens::kFirstNearToken +
                                                         std::ssize(tokens.nearCities));
    weights.resize(columnCount - kCellCount);
    for (const int token : cellTokens) weights.push_back(token < 0 ? 0 : tokenWeights[token]);
    grid.setRow(row, weights.data(), makeIdentityTour(columnCount));
  }
  return grid;
}

std::vector<double> computeRemainingLengths(const Instance& instance, const Tour& tour) {
  std::vector<double> remaining(tour.size() - 1);
  double length = instance.getDistance(tour.back(), tour.front());
  for (std::size_t step = remaining.size(); step > 0; --step)
    remaining[step - 1] = length += instance.getDistance(tour[step - 1], tour[step]);
  return remaining;
}

}  // namespace tourlab
