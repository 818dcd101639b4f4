#pragma once

#include "core/kernels/views.h"

/// The step encoder's output; `neural::TokenScorer` defines it.
namespace tourlab::kernels {

struct TokenScores {
  std::size_t stateCount;
  std::size_t tokenCount;
  std::size_t rowCount;
  std::size_t width;
  const float* vectors;  ///< [stateCount, tokenCount, width]
  const float* weight;   ///< [width, width]
  const float* bias;
};

struct TokenScoreGradients {
  float* vectors;
  float* weight;
  float* bias;
};

/// `scores` is [stateCount, rowCount, tokenCount].
void computeTokenScores(const TokenScores& arguments, float* scores);
/// Adds to `gradients`.
void computeTokenScoresBackward(const TokenScores& arguments, const float* scoreGradient,
                                const TokenScoreGradients& gradients);

}  // namespace tourlab::kernels
