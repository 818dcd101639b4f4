#include "core/kernels/cpu/attention.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/attention.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/cpu/softmax-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {
namespace {

float computeLogitScale(const Attention& attention) {
  const size_t headWidth = attention.width / attention.heads;
  return 1 / std::sqrt(static_cast<float>(headWidth));
}

// Computes a head's logits divided by `computeLogitScale`, since the softmax applies that factor at no cost.
HWY_INLINE void computeUnscaledLogits(const Attention& attention, UnvisitedRows& keys, size_t head,
                                      const Block& block, OutputRows out) {
  keys.computeDotProducts(
      attention.queries.getSubview(block.query, head * (attention.width / attention.heads)), block, out);
  if (attention.slopes == nullptr) return;
  const V slope = splat(attention.slopes[head] / computeLogitScale(attention));
  for (size_t step = 0; step < block.steps; ++step) {
    const float* distances = attention.distances[block.query + step];
    forEachSpan(block.getColumnCount(), [&](auto span) {
      span.store(hn::NegMulAdd(slope, span.load(distances), span.load(out[step])), out[step]);
    });
  }
}

void copyWeights(const UnvisitedSet& unvisited, size_t head, const Block& block, InputRows from,
                 float* allWeights) {
  if (allWeights == nullptr) return;
  const OutputRows to{
      allWeights + (head * unvisited.getQueryCount() + block.query) * unvisited.getSlotCount(),
      unvisited.getSlotCount()};
  for (size_t step = 0; step < block.steps; ++step)
    std::copy_n(from[step], block.getUnvisitedCount(step), to[step]);
}

// A single step has one row of logits for each head, so here the heads form the softmax's block.
void attendOneStep(const Attention& attention, OutputRows out, float* allWeights) {
  const UnvisitedSet& unvisited = attention.unvisited;
  const size_t headWidth = attention.width / attention.heads;
  UnvisitedRows table(unvisited, headWidth);
  const Scratch weights(attention.heads, unvisited.unvisitedCount);
  for (size_t rollout = 0; rollout < unvisited.getTotalRolloutCount(); ++rollout) {
    const Block block{rollout, 1, unvisited.unvisitedCount, false};
    for (size_t head = 0; head < attention.heads; ++head) {
      table.bind(attention.keys, rollout, head * headWidth);
      computeUnscaledLogits(attention, table, head, block, weights.getRows().getSubview(head));
    }
    for (size_t head = 0; head < attention.heads; head += kMaxBlockSteps) {
      const Block heads{0, std::min(kMaxBlockSteps, attention.heads - head), unvisited.unvisitedCount, false};
      softmax(weights.getRows().getSubview(head), computeLogitScale(attention), heads,
              weights.getRows().getSubview(head));
    }
    for (size_t head = 0; head < attention.heads; ++head) {
      table.bind(attention.values, rollout, head * headWidth);
      table.computeWeightedSums(weights.getRows().getSubview(head), block,
                                out.getSubview(rollout, head * headWidth));
      copyWeights(unvisited, head, block, weights.getRows().getSubview(head), allWeights);
    }
  }
}

// The keys, values and weights of one head of one rollout at a time.
struct HeadWorkspace {
  explicit HeadWorkspace(const Attention& problem)
      : attention(problem),
        width(problem.width / problem.heads),
        keys(problem.unvisited, width),
        values(problem.unvisited, width),
        weights(kMaxBlockSteps, problem.unvisited.unvisitedCount) {}

  // A head reads only a few columns of each row, so this prefetches the same columns of the next rollout.
  HWY_INLINE void prefetchNext(InputRows queryArray, const Block& block, size_t head) const {
    const size_t next = block.query + attention.unvisited.steps;
    if (next < attention.unvisited.getQueryCount())
      prefetch(queryArray.getSubview(next, head * width), block.steps, width);
  }

  // Calls `visit(block)` with `weights` filled in.
  template <class Visit>
  HWY_INLINE void forEachWeightBlock(size_t rollout, size_t head, const Visit& visit) {
    keys.bind(attention.keys, rollout, head * width);
    values.bind(attention.values, rollout, head * width);
    forEachBlock(attention.unvisited, rollout, [&](const Block& block) {
      prefetchNext(attention.queries, block, head);
      computeUnscaledLogits(attention, keys, head, block, weights.getRows());
      softmax(weights.getRows(), computeLogitScale(attention), block, weights.getRows());
      visit(block);
    });
  }

  const Attention& attention;
  size_t width;
  UnvisitedRows keys;
  UnvisitedRows values;
  Scratch weights;
};

void forward(const Attention& attention, OutputRows out, float* allWeights) {
  const UnvisitedSet& unvisited = attention.unvisited;
  if (unvisited.steps == 1) {
    attendOneStep(attention, out, allWeights);
    return;
  }
  HeadWorkspace current(attention);
  for (size_t rollout = 0; rollout < unvisited.getTotalRolloutCount(); ++rollout) {
    for (size_t head = 0; head < attention.heads; ++head) {
      current.forEachWeightBlock(rollout, head, [&](const Block& block) {
        current.prefetchNext(out, block, head);
        current.values.computeWeightedSums(current.weights.getRows(), block,
                                           out.getSubview(block.query, head * current.width));
        copyWeights(unvisited, head, block, current.weights.getRows(), allWeights);
      });
    }
  }
}

void backward(const Attention& attention, InputRows outGradient, const AttentionGradients& gradients) {
  const UnvisitedSet& unvisited = attention.unvisited;
  HeadWorkspace current(attention);
  UnvisitedRowsGradient keys(unvisited, current.width);
  UnvisitedRowsGradient values(unvisited, current.width);
  const Scratch logits(kMaxBlockSteps, unvisited.unvisitedCount);
  for (size_t rollout = 0; rollout < unvisited.getTotalRolloutCount(); ++rollout) {
    for (size_t head = 0; head < attention.heads; ++head) {
      const size_t column = head * current.width;
      current.forEachWeightBlock(rollout, head, [&](const Block& block) {
        current.prefetchNext(outGradient, block, head);
        current.prefetchNext(gradients.queries, block, head);
        values.accumulateOuterProducts(current.weights.getRows(), outGradient.getSubview(block.query, column),
                                       block);
        current.values.computeDotProducts(outGradient.getSubview(block.query, column), block,
                                          logits.getRows());
        softmaxBackward(current.weights.getRows(), computeLogitScale(attention), block, logits.getRows());
        current.keys.computeWeightedSums(logits.getRows(), block,
                                         gradients.queries.getSubview(block.query, column));
        keys.accumulateOuterProducts(logits.getRows(), attention.queries.getSubview(block.query, column),
                                     block);
        if (attention.slopes == nullptr) return;
        float total = 0;
        for (size_t step = 0; step < block.steps; ++step) {
          total += dot(logits[step], attention.distances[block.query + step], block.getColumnCount());
        }
        gradients.slopes[head] -= total / computeLogitScale(attention);
      });
      keys.flush(gradients.keys, rollout, column);
      values.flush(gradients.values, rollout, column);
    }
  }
}

}  // namespace
}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tourlab::kernels {

void computeAttention(const Attention& attention, OutputRows out, float* weights) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(attention, out, weights);
}

void computeAttentionBackward(const Attention& attention, InputRows outGradient,
                              const AttentionGradients& gradients) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward)(attention, outGradient, gradients);
}

}  // namespace tourlab::kernels
#endif
