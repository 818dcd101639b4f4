#pragma once

#include "core/kernels/views.h"

namespace tourlab::kernels {

/// A table of `width` columns, with the set of its unvisited rows.
struct UnvisitedTable {
  UnvisitedSet unvisited;
  std::size_t width = 0;
  InputRows rows;
};

/// scores = query · row, for each unvisited city.
void computeDotScores(const UnvisitedTable& table, InputRows queries, OutputRows scores);
/// Adds to `tableGradient`.
void computeDotScoresBackward(const UnvisitedTable& table, InputRows queries, InputRows scoreGradient,
                              OutputRows queryGradient, OutputRows tableGradient);

/// out = the mean of the unvisited rows, weighted by softmax(clip × tanh(scores)); no tanh if `clip` is 0.
void computeGlimpse(const UnvisitedTable& table, InputRows scores, float clip, OutputRows out);
/// Adds to `tableGradient`.
void computeGlimpseBackward(const UnvisitedTable& table, InputRows scores, float clip, InputRows outGradient,
                            OutputRows scoreGradient, OutputRows tableGradient);

}  // namespace tourlab::kernels
