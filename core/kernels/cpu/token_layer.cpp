#include "core/kernels/cpu/token_layer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cpu/token_layer.cpp"
#include <hwy/foreach_target.h>

#include "core/kernels/cpu/token_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tourlab::kernels::HWY_NAMESPACE {
namespace {

// The intermediate values of one state, as consecutive blocks of `memory`.
struct Activations {
  Activations(const TokenLayer& layer, float* memory) {
    const auto allocate = [&](size_t rowCount, size_t width) {
      const OutputRows rows{memory == nullptr ? nullptr : memory + floatCount, roundUp(width, kSlotMultiple)};
      floatCount += rowCount * rows.stride;
      return rows;
    };
    inverseNorms = allocate(2, layer.inputCount);
    normalisedInput = allocate(layer.inputCount, layer.width);
    projections = allocate(layer.inputCount, 3 * layer.width);
    weights = allocate(layer.headCount * layer.inputCount, layer.outputCount);
    attended = allocate(layer.outputCount, layer.width);
    normalisedSum = allocate(layer.outputCount, layer.width);
    hidden = allocate(layer.outputCount, layer.hiddenWidth);
  }

  size_t floatCount = 0;
  OutputRows inverseNorms;  // a row for each of the two normalisations
  OutputRows normalisedInput;
  OutputRows projections;  // queries, keys and values
  // A row for each head and key, and a column for each query, so that softmax needs no mask and no reduction
  // across lanes.
  OutputRows weights;
  OutputRows attended;
  OutputRows normalisedSum;
  OutputRows hidden;  // after the squared ReLU
};

// The dimensions of one state.
struct StateShape {
  StateShape(const TokenLayer& layer, size_t state)
      : keyCount(static_cast<size_t>(layer.tokenCounts[state])),
        queryCount(std::min(keyCount, layer.outputCount)),
        columnCount(roundUp(queryCount, kLanes)),
        headWidth(layer.width / layer.headCount),
        logitScale(1 / std::sqrt(static_cast<float>(headWidth))) {}

  size_t keyCount;
  size_t queryCount;
  size_t columnCount;  // of the attention weights
  size_t headWidth;
  float logitScale;
};

// Makes `rowCount` rows of `out` the sum of themselves and `rows`.
void addRows(InputRows rows, size_t rowCount, size_t width, OutputRows out) {
  for (size_t row = 0; row < rowCount; ++row)
    forEachSpan(width, [&](auto span) { span.add(span.load(rows[row]), out[row]); });
}

void applySoftmaxToColumns(const StateShape& shape, OutputRows logits) {
  const V scale = splat(shape.logitScale * kLog2E);
  for (size_t column = 0; column < shape.columnCount; column += kLanes) {
    V maxLogit = load(logits[0] + column);
    for (size_t key = 1; key < shape.keyCount; ++key)
      maxLogit = hn::Max(maxLogit, load(logits[key] + column));
    V total = zero();
    for (size_t key = 0; key < shape.keyCount; ++key) {
      // The lower bound keeps weights, and their products with gradients, from becoming denormal.
      const V weight = exp2InRange(hn::Max((load(logits[key] + column) - maxLogit) * scale, splat(-60)));
      store(weight, logits[key] + column);
      total += weight;
    }
    const V factor = splat(1) / total;
    for (size_t key = 0; key < shape.keyCount; ++key)
      store(load(logits[key] + column) * factor, logits[key] + column);
  }
}

// Turns the gradient of the weights into that of the unscaled logits, in place.
void applySoftmaxBackward(const StateShape& shape, InputRows weights, OutputRows gradient) {
  const V scale = splat(shape.logitScale);
  for (size_t column = 0; column < shape.columnCount; column += kLanes) {
    V expected = zero();
    for (size_t key = 0; key < shape.keyCount; ++key)
      expected = hn::MulAdd(load(weights[key] + column), load(gradient[key] + column), expected);
    for (size_t key = 0; key < shape.keyCount; ++key)
      store(load(weights[key] + column) * scale * (load(gradient[key] + column) - expected),
            gradient[key] + column);
  }
}

void runForward(const TokenLayer& layer, OutputRows activations, float* output) {
  const size_t width = layer.width;
  const size_t hiddenWidth = layer.hiddenWidth;
  const InputRows projection{layer.weights.queryKeyValue, 3 * width};
  const Scratch transposedQueries(width, layer.outputCount);
  for (size_t state = 0; state < layer.stateCount; ++state) {
    const StateShape shape(layer, state);
    const size_t keyCount = shape.keyCount;
    const size_t queryCount = shape.queryCount;
    const Activations saved(layer, activations[state]);
    const InputRows x{layer.input + state * layer.inputCount * width, width};
    const OutputRows y{output + state * layer.outputCount * width, width};

    normalise(x, keyCount, width, saved.inverseNorms[0], saved.normalisedInput);
    multiplyMatrices(saved.normalisedInput, projection, saved.projections, {queryCount, width, width});
    multiplyMatrices(saved.normalisedInput, projection.getSubview(0, width),
                     saved.projections.getSubview(0, width), {keyCount, 2 * width, width});
    transposeRows(saved.projections, queryCount, width, transposedQueries.getRows());
    for (size_t head = 0; head < layer.headCount; ++head) {
      const size_t offset = head * shape.headWidth;
      const OutputRows weights = saved.weights.getSubview(head * keyCount);
      multiplyMatrices(saved.projections.getSubview(0, width + offset),
                       transposedQueries.getRows().getSubview(offset), weights,
                       {keyCount, shape.columnCount, shape.headWidth});
      applySoftmaxToColumns(shape, weights);
      multiplyMatrices<Product::AssignTransposed>(
          weights, saved.projections.getSubview(0, 2 * width + offset), saved.attended.getSubview(0, offset),
          {queryCount, shape.headWidth, keyCount});
    }
    std::copy_n(x.data, queryCount * width, y.data);
    multiplyMatrices<Product::Add>(saved.attended, {layer.weights.output, width}, y,
                                   {queryCount, width, width});

    normalise(y, queryCount, width, saved.inverseNorms[1], saved.normalisedSum);
    multiplyMatrices(saved.normalisedSum, {layer.weights.expand, hiddenWidth}, saved.hidden,
                     {queryCount, hiddenWidth, width});
    for (size_t row = 0; row < queryCount; ++row) {
      forEachSpan(hiddenWidth, [&](auto span) {
        const V positive = hn::Max(span.load(saved.hidden[row]), zero());
        span.store(positive * positive, saved.hidden[row]);
      });
    }
    multiplyMatrices<Product::Add>(saved.hidden, {layer.weights.reduce, width}, y,
                                   {queryCount, width, hiddenWidth});
  }
}

// The backward pass, with the transposed weights and the temporary gradients that its states share.
class BackwardPass {
 public:
  BackwardPass(const TokenLayer& layer, const TokenMatrices<float>& gradients)
      : layer_(layer), gradients_(gradients), width_(layer.width), hiddenWidth_(layer.hiddenWidth) {
    transposeRows({layer.weights.queryKeyValue, 3 * width_}, width_, 3 * width_,
                  transposedProjection_.getRows());
    transposeRows({layer.weights.output, width_}, width_, width_, transposedOutput_.getRows());
    transposeRows({layer.weights.expand, hiddenWidth_}, width_, hiddenWidth_, transposedExpand_.getRows());
    transposeRows({layer.weights.reduce, width_}, hiddenWidth_, width_, transposedReduce_.getRows());
  }

  // `dx` must be 0 on entry. It accumulates the gradient of the residual stream.
  void processState(const StateShape& shape, const Activations& saved, InputRows dResult,
                    OutputRows dx) const {
    addRows(dResult, shape.queryCount, width_, dx);
    addFeedForwardGradient(shape.queryCount, saved, dx);
    addAttentionGradient(shape, saved, dx);
  }

 private:
  // Adds to `dx` the gradient of a normalisation's input, given that of its output in `dRows_`.
  void addNormalisationGradient(InputRows normalised, const float* inverseNorms, size_t rowCount,
                                OutputRows dx) const {
    normaliseBackward(normalised, inverseNorms, dRows_.getRows(), {rowCount, width_}, rowMeans_[0], dx);
  }

  void addFeedForwardGradient(size_t rowCount, const Activations& saved, OutputRows dx) const {
    multiplyMatrices<Product::AddTransposed>(saved.hidden, dx, {gradients_.reduce, width_},
                                             {hiddenWidth_, width_, rowCount});
    multiplyMatrices(dx, transposedReduce_.getRows(), dHidden_.getRows(), {rowCount, hiddenWidth_, width_});
    for (size_t row = 0; row < rowCount; ++row) {
      forEachSpan(hiddenWidth_, [&](auto span) {
        span.store(span.load(dHidden_[row]) * splat(2) * hn::Sqrt(span.load(saved.hidden[row])),
                   dHidden_[row]);
      });
    }
    multiplyMatrices<Product::AddTransposed>(saved.normalisedSum, dHidden_.getRows(),
                                             {gradients_.expand, hiddenWidth_},
                                             {width_, hiddenWidth_, rowCount});
    multiplyMatrices(dHidden_.getRows(), transposedExpand_.getRows(), dRows_.getRows(),
                     {rowCount, width_, hiddenWidth_});
    addNormalisationGradient(saved.normalisedSum, saved.inverseNorms[1], rowCount, dx);
  }

  void addAttentionGradient(const StateShape& shape, const Activations& saved, OutputRows dx) const {
    const size_t keyCount = shape.keyCount;
    const size_t queryCount = shape.queryCount;
    const OutputRows dAttended = dRows_.getRows();
    const OutputRows dProjections = dProjections_.getRows();
    const OutputRows dLogits = dLogits_.getRows();
    multiplyMatrices<Product::AddTransposed>(saved.attended, dx, {gradients_.output, width_},
                                             {width_, width_, queryCount});
    multiplyMatrices(dx, transposedOutput_.getRows(), dAttended, {queryCount, width_, width_});
    transposeRows(dAttended, queryCount, width_, dTransposedAttended_.getRows());
    for (size_t row = queryCount; row < keyCount; ++row) std::fill_n(dProjections[row], width_, 0.0F);
    for (size_t head = 0; head < layer_.headCount; ++head) {
      const size_t queryOffset = head * shape.headWidth;
      const size_t keyOffset = width_ + queryOffset;
      const size_t valueOffset = 2 * width_ + queryOffset;
      const InputRows weights = saved.weights.getSubview(head * keyCount);
      multiplyMatrices(weights, dAttended.getSubview(0, queryOffset), dProjections.getSubview(0, valueOffset),
                       {keyCount, shape.headWidth, queryCount});
      multiplyMatrices(saved.projections.getSubview(0, valueOffset),
                       dTransposedAttended_.getRows().getSubview(queryOffset), dLogits,
                       {keyCount, shape.columnCount, shape.headWidth});
      applySoftmaxBackward(shape, weights, dLogits);
      multiplyMatrices<Product::AssignTransposed>(dLogits, saved.projections.getSubview(0, keyOffset),
                                                  dProjections.getSubview(0, queryOffset),
                                                  {queryCount, shape.headWidth, keyCount});
      multiplyMatrices(dLogits, saved.projections.getSubview(0, queryOffset),
                       dProjections.getSubview(0, keyOffset), {keyCount, shape.headWidth, queryCount});
    }
    multiplyMatrices<Product::AddTransposed>(saved.normalisedInput, dProjections,
                                             {gradients_.queryKeyValue, 3 * width_},
                                             {width_, 3 * width_, keyCount});
    multiplyMatrices(dProjections, transposedProjection_.getRows(), dRows_.getRows(),
                     {keyCount, width_, 3 * width_});
    addNormalisationGradient(saved.normalisedInput, saved.inverseNorms[0], keyCount, dx);
  }

  const TokenLayer& layer_;
  TokenMatrices<float> gradients_;
  size_t width_;
  size_t hiddenWidth_;
  Scratch transposedProjection_{3 * width_, width_};
  Scratch transposedOutput_{width_, width_};
  Scratch transposedExpand_{hiddenWidth_, width_};
  Scratch transposedReduce_{width_, hiddenWidth_};
  Scratch rowMeans_{1, layer_.inputCount};
  Scratch dRows_{layer_.inputCount, width_};
  Scratch dHidden_{layer_.outputCount, hiddenWidth_};
  Scratch dTransposedAttended_{width_, layer_.outputCount};
  Scratch dLogits_{layer_.inputCount, layer_.outputCount};
  Scratch dProjections_{layer_.inputCount, 3 * width_};
};

void runBackward(const TokenLayer& layer, OutputRows activations, const float* outputGradient,
                 float* inputGradient, const TokenMatrices<float>& weightGradients) {
  const BackwardPass pass(layer, weightGradients);
  for (size_t state = 0; state < layer.stateCount; ++state) {
    pass.processState({layer, state}, {layer, activations[state]},
                      {outputGradient + state * layer.outputCount * layer.width, layer.width},
                      {inputGradient + state * layer.inputCount * layer.width, layer.width});
  }
}

size_t countFloats(const TokenLayer& layer) { return Activations(layer, nullptr).floatCount; }

}  // namespace
}  // namespace tourlab::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tourlab::kernels {

std::size_t countActivations(const TokenLayer& layer) {
  HWY_EXPORT(countFloats);
  return HWY_DYNAMIC_DISPATCH(countFloats)(layer);
}

void applyTokenLayer(const TokenLayer& layer, OutputRows activations, float* output) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(runForward)(layer, activations, output);
}

void applyTokenLayerBackward(const TokenLayer& layer, OutputRows activations, const float* outputGradient,
                             float* inputGradient, const TokenMatrices<float>& weightGradients) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(runBackward)(layer, activations, outputGradient, inputGradient,
                                                 weightGradients);
}

}  // namespace tourlab::kernels
#endif
