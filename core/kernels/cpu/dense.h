#pragma once

#include "core/kernels/views.h"

/// Row-wise operations around the large matrix products, and the optimiser's update.
namespace tourlab::kernels {

struct Extent {
  std::size_t rows = 0;
  std::size_t width = 0;
};

/// out = gradient where the ReLU's output is positive, else 0.
void reluBackward(const float* activations, const float* gradient, std::size_t count, float* out);

void sumRows(InputRows rows, Extent extent, float* out);

/// out[query] = the table's row of the query's current city, plus the rollout's row of `offsets` if any.
void gatherCurrent(const UnvisitedSet& unvisited, std::size_t width, InputRows table, InputRows offsets,
                   OutputRows out);
/// Adds to `tableGradient`. `offsetGradient` may be null.
void gatherCurrentBackward(const UnvisitedSet& unvisited, std::size_t width, InputRows outGradient,
                           OutputRows tableGradient, OutputRows offsetGradient);

/// A score array of distances from each step's city to the unvisited ones; `points` is a table of x and y.
void computeDistances(const UnvisitedSet& unvisited, InputRows points, OutputRows out);

/// One step of Adam, with the bias corrections already folded into `stepSize` and `epsilon`.
struct AdamStep {
  float gradientScale, beta1, beta2, stepSize, epsilon;
};
void applyAdam(const AdamStep& step, std::size_t count, const float* gradient, float* weights, float* mean,
               float* square);

/// c = a b + bias, for a small `b`. `bias` may be null.
void multiplySmall(InputRows a, InputRows b, const float* bias, OutputRows c, ProductShape shape);
/// c = aᵀ b, for a small, contiguous `c`.
void multiplySmallTransposed(InputRows a, InputRows b, OutputRows c, ProductShape shape);

}  // namespace tourlab::kernels
