#include "core/kernels/cpu/lstm.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/lstm.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/cpu/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {
namespace {

// One step's rows of an array [sequences, steps, width].
template <class Float>
Rows<Float> getStepRows(Float* array, const Lstm& lstm, size_t width, size_t step) {
  return {array + step * width, lstm.steps * width};
}

void forward(const Lstm& lstm, const LstmSegment& segment) {
  const size_t w = lstm.width;
  for (size_t step = segment.first; step < segment.first + segment.steps; ++step) {
    const auto getPreviousRows = [&](const float* array, const float* first) {
      return step == 0 ? InputRows{first, w} : getStepRows(array, lstm, w, step - 1);
    };
    const InputRows previousHidden = getPreviousRows(lstm.hidden, segment.initialHidden);
    const InputRows previousCells = getPreviousRows(lstm.cells, segment.initialCells);
    const OutputRows gates = getStepRows(lstm.gates, lstm, 4 * w, step);
    const OutputRows cells = getStepRows(lstm.cells, lstm, w, step);
    const OutputRows hidden = getStepRows(lstm.hidden, lstm, w, step);
    const bool fromZero = previousHidden.data == nullptr;
    if (!fromZero)
      multiplyMatrices(previousHidden, {lstm.recurrent, 4 * w}, gates, {lstm.sequences, 4 * w, w});
    for (size_t row = 0; row < lstm.sequences; ++row) {
      const float* in = segment.inputs + (row * segment.steps + step - segment.first) * 4 * w;
      float* gate = gates[row];
      // Short loops of independent iterations hide the latency of the activation functions.
      for (size_t gateIndex = 0; gateIndex < 4; ++gateIndex) {
        forEachSpan(w, [&](auto span) {
          const V x = fromZero ? span.load(in + gateIndex * w)
                               : span.load(in + gateIndex * w) + span.load(gate + gateIndex * w);
          span.store(gateIndex == 2 ? tanh(x) : sigmoid(x), gate + gateIndex * w);
        });
      }
      forEachSpan(w, [&](auto span) {
        V cell = span.load(gate) * span.load(gate + 2 * w);
        if (!fromZero) cell = hn::MulAdd(span.load(gate + w), span.load(previousCells[row]), cell);
        span.store(cell, cells[row]);
        span.store(span.load(gate + 3 * w) * tanh(cell), hidden[row]);
      });
    }
  }
}

void backward(const Lstm& lstm, const float* hiddenGradient) {
  const size_t w = lstm.width;
  const Scratch recurrentTransposed(4 * w, w);
  transpose([&](size_t row) { return lstm.recurrent + row * 4 * w; }, w, 4 * w,
            recurrentTransposed.getRows());
  const Scratch nextHiddenGradient(lstm.sequences, w);
  const Scratch nextCellGradient(lstm.sequences, w);
  std::fill(nextHiddenGradient[0], nextHiddenGradient[lstm.sequences], 0.0F);
  std::fill(nextCellGradient[0], nextCellGradient[lstm.sequences], 0.0F);
  const auto sigmoidSlope = [](V s) { return hn::NegMulAdd(s, s, s); };
  const auto tanhSlope = [](V t) { return hn::NegMulAdd(t, t, splat(1)); };

  for (size_t step = lstm.steps; step-- > 0;) {
    const OutputRows gates = getStepRows(lstm.gates, lstm, 4 * w, step);
    for (size_t row = 0; row < lstm.sequences; ++row) {
      float* gate = gates[row];
      const float* cell = getStepRows(lstm.cells, lstm, w, step)[row];
      const float* upstream = getStepRows(hiddenGradient, lstm, w, step)[row];
      forEachSpan(w, [&](auto span) {
        const V input = span.load(gate);
        const V forget = span.load(gate + w);
        const V candidate = span.load(gate + 2 * w);
        const V output = span.load(gate + 3 * w);
        const V cellTanh = tanh(span.load(cell));
        const V dHidden = span.load(upstream) + span.load(nextHiddenGradient[row]);
        const V dCell = hn::MulAdd(dHidden * output, tanhSlope(cellTanh), span.load(nextCellGradient[row]));
        span.store(dCell * candidate * sigmoidSlope(input), gate);
        span.store(step == 0 ? zero() : dCell * span.load(cell - w) * sigmoidSlope(forget), gate + w);
        span.store(dCell * input * tanhSlope(candidate), gate + 2 * w);
        span.store(dHidden * cellTanh * sigmoidSlope(output), gate + 3 * w);
        span.store(dCell * forget, nextCellGradient[row]);
      });
    }
    if (step > 0)
      multiplyMatrices(gates, recurrentTransposed.getRows(), nextHiddenGradient.getRows(),
                       {lstm.sequences, w, 4 * w});
  }
}

}  // namespace
}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tourlab::kernels {

void lstmForward(const Lstm& lstm, const LstmSegment& segment) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(forward)(lstm, segment);
}

void lstmBackward(const Lstm& lstm, const float* hiddenGradient) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(backward)(lstm, hiddenGradient);
}

}  // namespace tourlab::kernels
#endif
