#pragma once

#include "core/kernels/views.h"

namespace tourlab::kernels {

/// Multi-head attention whose logits are a row for the rollout plus a row for the current city. A weight is
/// then the product of two precomputed exponentials, and needs no dot product.
///
/// Columns are indexed by city, not packed, and rows are `roundUp(cities, kSlotMultiple)` long.
struct TableAttention {
  UnvisitedSet unvisited;
  std::size_t heads = 0;
  std::size_t width = 0;
  InputRows rolloutExponentials;  ///< e^logit, a row for each (instance, head, rollout)
  InputRows cityExponentials;     ///< e^logit, a row for each (instance, head, current city)
  InputRows values;               ///< a table
};

/// The backward pass accumulates into all three.
struct TableAttentionGradients {
  OutputRows rolloutLogits;
  OutputRows cityLogits;
  OutputRows values;
};

void computeTableAttention(const TableAttention& attention, OutputRows out);
void computeTableAttentionBackward(const TableAttention& attention, InputRows outGradient,
                                   const TableAttentionGradients& gradients);

}  // namespace tourlab::kernels
