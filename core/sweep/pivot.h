#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/formats/result_table.h"
#include "core/sweep/conclusions.h"
#include "core/sweep/schedule.h"
#include "core/sweep/sweep_metric.h"

namespace tourlab {

/// One metric by the levels of one or two keys, averaged over matched settings of the other keys.
class Pivot {
 public:
  struct Cell {
    RunSet runs;
    ResultCell value;
  };

  /// Without `columnKey` it has one column, the effect of `rowKey`, and excludes the runs to which that key
  /// does not apply. Each combination of cities and distribution has its own winner. `conclusions`, if known,
  /// must be those of `runs` and `displayedMetric`.
  Pivot(const SweepSchedule& schedule, const RunSet& runs, SweepMetric displayedMetric, std::size_t rowKey,
        std::optional<std::size_t> columnKey = {},
        std::optional<std::span<const AxisConclusion>> conclusions = {});

  SweepMetric metric;
  std::string
      subsetNote;  ///< sentences, each after a space, on the runs that the cells cover; empty for all runs
  bool isMatched = true;  ///< false if the cells have no settings in common, and average their own
  std::string rowName, columnName;
  std::vector<std::string> rows, columns;
  std::vector<Cell> cells;  ///< in row-major order

  const Cell& getCell(std::size_t row, std::size_t column) const {
    return cells[row * columns.size() + column];
  }
  const ResultTable& getTable() const { return table_; }

 private:
  void fillCells(const SweepSchedule& schedule, const std::vector<RunSet>& groups,
                 const std::set<std::size_t>& comparedKeys);
  ResultTable makeTable() const;

  ResultTable table_;
};

}  // namespace tourlab
