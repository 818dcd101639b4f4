#pragma once

#include "core/kernels/views.h"

namespace tourlab::kernels {

/// Multi-head attention over the unvisited cities. A head's logits are q·k / √(head width) - slope ×
/// distance.
struct Attention {
  UnvisitedSet unvisited;
  std::size_t heads = 0;
  std::size_t width = 0;  ///< of all heads together
  InputRows queries;
  InputRows keys;                 ///< a table
  InputRows values;               ///< a table
  InputRows distances;            ///< a score array, if there are slopes
  const float* slopes = nullptr;  ///< one for each head, or null
};

struct AttentionGradients {
  OutputRows queries;
  OutputRows keys;          ///< accumulated
  OutputRows values;        ///< accumulated
  float* slopes = nullptr;  ///< accumulated, if the attention has slopes
};

/// If `weights` is not null, it receives one score array for each head, and must be zero-filled.
void computeAttention(const Attention& attention, OutputRows out, float* weights);

/// Recomputes the attention weights, which is faster than storing them.
void computeAttentionBackward(const Attention& attention, InputRows outGradient,
                              const AttentionGradients& gradients);

}  // namespace tourlab::kernels
