#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/neural/trace.h"

/// Summaries of a whole trace, in memory that is not quadratic in the city count.
namespace tourlab {

/// A matrix of weights. Above `kMaxCells` rows or columns, a cell holds the maximum weight of a block.
class WeightGrid {
 public:
  static constexpr int kMaxCells = 200;

  WeightGrid() = default;
  /// Only every `rowStride`th row will be set.
  WeightGrid(int rows, int columns, int rowStride = 1);

  int getRowCount() const { return rowCount_; }
  int getColumnCount() const { return columnCount_; }
  int getRowStride() const { return rowStride_; }
  int getCellRowCount() const { return std::min(rowCount_, kMaxCells); }
  int getCellColumnCount() const { return std::min(columnCount_, kMaxCells); }
  bool isPooled() const { return std::max(rowCount_, columnCount_) > kMaxCells; }
  /// In row-major order.
  const std::vector<float>& getCells() const { return cells_; }

  float getWeight(int row, int column) const { return cells_[getCellIndex(row, column)]; }
  /// Column j takes `weights[order[j]]`.
  void setRow(int row, const float* weights, const Tour& order);

 private:
  std::size_t getCellIndex(int row, int column) const;

  int rowCount_ = 0;
  int columnCount_ = 0;
  int rowStride_ = 1;
  std::vector<float> cells_;
};

/// A longer tour's step grid has evenly spaced steps, so that its cost is linear in the city count.
inline constexpr int kMaxGridStepCount = 2000;

/// Steps × cities for one of `computeStepAttention`'s views. Throws Cancelled if stopped.
WeightGrid computeStepGrid(const Trace& trace, std::size_t view, const Tour& order,
                           const ExecutionContext& context);

/// Cities × cities for one of `computeEncoderAttention`.
WeightGrid computeEncoderGrid(const AttentionView& view, const Tour& order);

/// A step encoder's views × tokens. The columns are the current city, the destination, `nearCityCount` near
/// cities and all cells; an absent token has weight 0.
WeightGrid computeTokenGrid(std::span<const AttentionView> views, const StepTokens& tokens,
                            int nearCityCount);

/// The length that remains before each step, the closing edge included.
std::vector<double> computeRemainingLengths(const Instance& instance, const Tour& tour);

}  // namespace tourlab
