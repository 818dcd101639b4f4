#include "core/kernels/cpu/scores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/scores.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/cpu/softmax-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {
namespace {

void zeroVisitedScores(const UnvisitedSet& unvisited, const Block& block, OutputRows scores) {
  for (size_t step = 0; step < block.steps; ++step) {
    zeroVisitedColumns(scores[block.query + step], block.getUnvisitedCount(step), unvisited.getSlotCount());
  }
}

// Products read a block's queries column by column, which the hardware prefetcher does not predict.
HWY_INLINE void prefetchNextBlock(const UnvisitedTable& table, InputRows queries, const Block& block) {
  const size_t next = block.query + block.steps;
  if (table.unvisited.steps > 1)
    prefetch(queries.getSubview(next), std::min(kSlotMultiple, table.unvisited.getQueryCount() - next),
             table.width);
}

// For one step of many rollouts: scores every city in one product, and then gathers the unvisited ones.
void computeDotsAcrossRollouts(const UnvisitedTable& table, InputRows queries, OutputRows scores) {
  const UnvisitedSet& unvisited = table.unvisited;
  const AllCities allCities(unvisited.cityCount);
  UnvisitedRows rows(allCities.getUnvisitedSet(), table.width);
  const Scratch byCity(unvisited.rolloutCount, unvisited.cityCount);
  for (size_t first = 0; first < unvisited.getTotalRolloutCount(); first += unvisited.rolloutCount) {
    rows.bind(table.rows.getSubview(unvisited.getFirstCityRow(first)), 0);
    rows.computeDotProducts(queries.getSubview(first),
                            {first, unvisited.rolloutCount, unvisited.cityCount, false}, byCity.getRows());
    for (size_t i = 0; i < unvisited.rolloutCount; ++i) {
      const std::int32_t* order = unvisited.getOrder(first + i);
      const float* from = byCity[i];
      float* to = scores[first + i];
      const size_t unvisitedCount = unvisited.unvisitedCount;
      std::fill(to + unvisited.getSlotCount() - kSlotMultiple, to + unvisited.getSlotCount(), 0.0F);
      for (size_t j = 0; j < unvisitedCount; ++j) to[j] = from[order[j]];
    }
  }
}

void dotsForward(const UnvisitedTable& table, InputRows queries, OutputRows scores) {
  // A shared product is over twice as fast for each city, but covers the visited ones too.
  constexpr size_t kMinRolloutsForSharedProduct = 16;
  if (table.unvisited.steps == 1 && table.unvisited.rolloutCount >= kMinRolloutsForSharedProduct &&
      2 * table.unvisited.unvisitedCount > table.unvisited.cityCount) {
    computeDotsAcrossRollouts(table, queries, scores);
    return;
  }
  UnvisitedRows rows(table.unvisited, table.width);
  for (size_t rollout = 0; rollout < table.unvisited.getTotalRolloutCount(); ++rollout) {
    rows.bind(table.rows, rollout);
    forEachBlock(table.unvisited, rollout, [&](const Block& block) {
      prefetchNextBlock(table, queries, block);
      rows.computeDotProducts(queries.getSubview(block.query), block, scores.getSubview(block.query));
      zeroVisitedScores(table.unvisited, block, scores);
    });
  }
}

// Calls `visit(rows, gradient, block)` for every block, and adds the accumulated `gradient` to
// `tableGradient`.
template <class Visit>
HWY_INLINE void forEachBlockBackward(const UnvisitedTable& table, OutputRows tableGradient,
                                     const Visit& visit) {
  UnvisitedRows rows(table.unvisited, table.width);
  UnvisitedRowsGradient gradient(table.unvisited, table.width);
  for (size_t rollout = 0; rollout < table.unvisited.getTotalRolloutCount(); ++rollout) {
    rows.bind(table.rows, rollout);
    forEachBlock(table.unvisited, rollout, [&](const Block& block) { visit(rows, gradient, block); });
    gradient.flush(tableGradient, rollout);
  }
}

void dotsBackward(const UnvisitedTable& table, InputRows queries, InputRows scoreGradient,
                  OutputRows queryGradient, OutputRows tableGradient) {
  forEachBlockBackward(table, tableGradient,
                       [&](UnvisitedRows& rows, UnvisitedRowsGradient& gradient, const Block& block) {
                         prefetchNextBlock(table, queries, block);
                         prefetchNextBlock(table, queryGradient, block);
                         rows.computeWeightedSums(scoreGradient.getSubview(block.query), block,
                                                  queryGradient.getSubview(block.query));
                         gradient.accumulateOuterProducts(scoreGradient.getSubview(block.query),
                                                          queries.getSubview(block.query), block);
                       });
}

void meanForward(const UnvisitedTable& table, InputRows scores, float clip, OutputRows out) {
  UnvisitedRows rows(table.unvisited, table.width);
  const Scratch weights(kMaxBlockSteps, table.unvisited.unvisitedCount);
  for (size_t rollout = 0; rollout < table.unvisited.getTotalRolloutCount(); ++rollout) {
    rows.bind(table.rows, rollout);
    forEachBlock(table.unvisited, rollout, [&](const Block& block) {
      Clipping(clip).apply(scores.getSubview(block.query), block, weights.getRows());
      softmax(weights.getRows(), 1, block, weights.getRows());
      rows.computeWeightedSums(weights.getRows(), block, out.getSubview(block.query));
    });
  }
}

void meanBackward(const UnvisitedTable& table, InputRows scores, float clip, InputRows outGradient,
                  OutputRows scoreGradient, OutputRows tableGradient) {
  const Clipping clipping(clip);
  const Scratch logits(kMaxBlockSteps, table.unvisited.unvisitedCount);
  const Scratch weights(kMaxBlockSteps, table.unvisited.unvisitedCount);
  forEachBlockBackward(
      table, tableGradient, [&](UnvisitedRows& rows, UnvisitedRowsGradient& gradient, const Block& block) {
        clipping.apply(scores.getSubview(block.query), block, logits.getRows());
        softmax(logits.getRows(), 1, block, weights.getRows());
        gradient.accumulateOuterProducts(weights.getRows(), outGradient.getSubview(block.query), block);
        rows.computeDotProducts(outGradient.getSubview(block.query), block,
                                scoreGradient.getSubview(block.query));
        softmaxBackward(weights.getRows(), 1, block, scoreGradient.getSubview(block.query));
        for (size_t step = 0; step < block.steps; ++step) {
          float* row = scoreGradient[block.query + step];
          forEachSpan(block.getColumnCount(), [&](auto span) {
            span.store(span.load(row) * clipping.computeDerivative(span.load(logits[step])), row);
          });
        }
        zeroVisitedScores(table.unvisited, block, scoreGradient);
      });
}

}  // namespace
}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tourlab::kernels {

void computeDotScores(const UnvisitedTable& table, InputRows queries, OutputRows scores) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(dotsForward)(table, queries, scores);
}

void computeDotScoresBackward(const UnvisitedTable& table, InputRows queries, InputRows scoreGradient,
                              OutputRows queryGradient, OutputRows tableGradient) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(dotsBackward)(table, queries, scoreGradient, queryGradient,
                                                  tableGradient);
}

void computeGlimpse(const UnvisitedTable& table, InputRows scores, float clip, OutputRows out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(meanForward)(table, scores, clip, out);
}

void computeGlimpseBackward(const UnvisitedTable& table, InputRows scores, float clip, InputRows outGradient,
                            OutputRows scoreGradient, OutputRows tableGradient) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(meanBackward)(table, scores, clip, outGradient, scoreGradient,
                                                  tableGradient);
}

}  // namespace tourlab::kernels
#endif
