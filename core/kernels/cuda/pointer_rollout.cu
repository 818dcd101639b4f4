// One block runs one rollout. Its threads are arranged as for an LSTM step, so a sum over rows is split into
// kGateCount parts.

#include "core/kernels/cuda/additive.cuh"
#include "core/kernels/cuda/lstm.cuh"
#include "core/kernels/cuda/selection.cuh"

namespace tourlab::kernels::cuda {
namespace {

struct alignas(16) PointerSharedState {
  LstmSharedState lstm;
  float parts[kGateCount][kMaxLstmWidth];
  float contextQuery[kMaxLstmWidth];
  float query[kMaxLstmWidth];
};

// Writes the sum of the threads' `part`, plus `offset` if it is not null, to `out`.
__device__ void sumParts(PointerSharedState& state, float part, const float* offset, float* out) {
  const int unit = getUnit();
  state.parts[getGate()][unit] = part;
  __syncthreads();
  if (getGate() == 0) {
    out[unit] = (state.parts[0][unit] + state.parts[1][unit]) +
                (state.parts[2][unit] + state.parts[3][unit]) + (offset != nullptr ? offset[unit] : 0);
  }
  __syncthreads();
}

__device__ float computeQueryPart(const PointerDecoder& decoder, const float* hidden) {
  if (getUnit() >= decoder.width) return 0;
  const int rowCount = decoder.width / kGateCount;
  float sum = 0;
#pragma unroll 2
  for (int row = getGate() * rowCount; row < (getGate() + 1) * rowCount; row += 4) {
    const float4 x = *asVectors(hidden + row);
    const float* weights = decoder.queryWeight + row * decoder.width + getUnit();
    sum += x.x * __ldg(weights) + x.y * __ldg(weights + decoder.width) +
           x.z * __ldg(weights + 2 * decoder.width) + x.w * __ldg(weights + 3 * decoder.width);
  }
  return sum;
}

__global__ void __launch_bounds__(kLstmThreadCount)
    pointerRolloutKernel(PointerDecoder decoder, Rollouts rollouts) {
  __shared__ PointerSharedState state;
  const int cityCount = rollouts.cityCount;
  const int width = decoder.width;
  float* scores = getSharedMemory();
  int* order = reinterpret_cast<int*>(scores + cityCount);
  const int instance = blockIdx.x / rollouts.rolloutCount;
  const int64_t tableOffset = int64_t{instance} * cityCount * width;
  for (int j = threadIdx.x; j < cityCount; j += kLstmThreadCount)
    order[j] = rollouts.order[int64_t{blockIdx.x} * cityCount + j];
  const LstmCell cell(state.lstm, decoder.recurrent, width);

  for (int count = cityCount - 1; count > 0; --count) {
    const Draw draw(rollouts, instance, blockIdx.x % rollouts.rolloutCount, cityCount - 1 - count);
    cell.advance(decoder.cityGates + kGateCount * (tableOffset + order[count] * width));
    sumParts(state, computeQueryPart(decoder, state.lstm.hidden), nullptr, state.contextQuery);
    for (int glimpse = 0;; ++glimpse) {
      constexpr int kScoresPerWarp = kWarpSize / kLanesPerScore;
      for (int first = getWarpInBlock() * kScoresPerWarp; first < count;
           first += kLstmThreadCount / kLanesPerScore) {
        const int j = first + getLane() / kLanesPerScore;
        const float score =
            computeAdditiveScore(decoder.keys + tableOffset + order[min(j, count - 1)] * width,
                                 glimpse == 0 ? state.contextQuery : state.query, decoder.v, width);
        if (getLane() % kLanesPerScore == 0 && j < count) scores[j] = score;
      }
      __syncthreads();
      if (glimpse == decoder.glimpseCount) break;
      const Softmax softmax(scores, count, {rollouts.clip});
      float part = 0;
      for (int j = getGate(); j < count && getUnit() < width; j += kGateCount)
        part += softmax.computeProbability(scores[j]) *
                decoder.cityQueries[tableOffset + order[j] * width + getUnit()];
      sumParts(state, part, decoder.isResidual ? state.contextQuery : nullptr, state.query);
    }
    if (getWarpInBlock() == 0) visitNextCity(rollouts, draw, scores, count, order);
    __syncthreads();
  }
  for (int j = threadIdx.x; j < cityCount; j += kLstmThreadCount)
    rollouts.order[int64_t{blockIdx.x} * cityCount + j] = order[j];
}

}  // namespace

bool tryRollOut(Stream stream, const PointerDecoder& decoder, const Rollouts& rollouts) {
  const std::size_t sharedBytes = rollouts.cityCount * (sizeof(float) + sizeof(int));
  if (sharedBytes + sizeof(PointerSharedState) > getMaxSharedBytes()) return false;
  launch(stream, pointerRolloutKernel,
         {dim3(rollouts.instanceCount * rollouts.rolloutCount), kLstmThreadCount, sharedBytes}, decoder,
         rollouts);
  return true;
}

}  // namespace tourlab::kernels::cuda
