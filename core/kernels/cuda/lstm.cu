// One block runs a whole sequence.

#include "core/kernels/cuda/lstm.cuh"

namespace tourlab::kernels::cuda {
namespace {

__global__ void __launch_bounds__(kLstmThreadCount)
    lstmKernel(LstmActivations activations, const float* __restrict__ inputs,
               const float* __restrict__ recurrent) {
  __shared__ LstmSharedState state;
  const int width = activations.width;
  const int unit = getUnit();
  const LstmCell cell(state, recurrent, width);
  float previousHidden = 0;
  for (int step = 0; step < activations.stepCount; ++step) {
    const int64_t row = int64_t{blockIdx.x} * activations.stepCount + step;
    cell.advance(inputs + row * kGateCount * width);
    if (unit >= width) continue;
    activations.gates[(row * kGateCount + getGate()) * width + unit] = state.gates[getGate()][unit];
    if (getGate() != 0) continue;
    activations.cells[row * width + unit] = state.cells[unit];
    activations.previousHidden[row * width + unit] = previousHidden;
    activations.hidden[row * width + unit] = previousHidden = state.hidden[unit];
  }
}

__global__ void __launch_bounds__(kLstmThreadCount)
    lstmBackwardKernel(LstmActivations activations, const float* __restrict__ transposedRecurrent,
                       const float* __restrict__ upstream) {
  __shared__ __align__(16) float dGates[kGateCount][kMaxLstmWidth];  // of the following step
  __shared__ float dHiddenTerms[kGateCount][kMaxLstmWidth];
  const int width = activations.width;
  const int unit = getUnit();
  const bool ownsUnit = getGate() == 0 && unit < width;
  const CachedColumn column(transposedRecurrent + getGate() * width * width + unit, width,
                            unit < width ? width : 0);
  dGates[getGate()][unit] = 0;
  __syncthreads();
  float dCell = 0;
  for (int step = activations.stepCount - 1; step >= 0; --step) {
    const int64_t row = int64_t{blockIdx.x} * activations.stepCount + step;
    float* gateRow = activations.gates + row * kGateCount * width + unit;
    // These loads precede the product, which hides their latency.
    float gates[kGateCount] = {};
    float cell = 0;
    float previousCell = 0;
    float dHidden = 0;
    if (ownsUnit) {
#pragma unroll
      for (int gate = 0; gate < kGateCount; ++gate) gates[gate] = gateRow[gate * width];
      cell = activations.cells[row * width + unit];
      if (step > 0) previousCell = activations.cells[(row - 1) * width + unit];
      dHidden = upstream[row * width + unit];
    }
    dHiddenTerms[getGate()][unit] = column.computeDot(dGates[getGate()]);
    __syncthreads();
    if (ownsUnit) {
#pragma unroll
      for (int gate = 0; gate < kGateCount; ++gate) dHidden += dHiddenTerms[gate][unit];
      const float tanh = computeTanh(cell);
      dCell += dHidden * gates[3] * (1 - tanh * tanh);
      const float gradients[kGateCount] = {
          dCell * gates[2] * gates[0] * (1 - gates[0]), dCell * previousCell * gates[1] * (1 - gates[1]),
          dCell * gates[0] * (1 - gates[2] * gates[2]), dHidden * tanh * gates[3] * (1 - gates[3])};
#pragma unroll
      for (int gate = 0; gate < kGateCount; ++gate)
        gateRow[gate * width] = dGates[gate][unit] = gradients[gate];
      dCell *= gates[1];
    }
    __syncthreads();
  }
}

}  // namespace

void applyLstm(Stream stream, const LstmActivations& activations, const float* inputs,
               const float* recurrent) {
  launch(stream, lstmKernel, {dim3(activations.sequenceCount), kLstmThreadCount}, activations, inputs,
         recurrent);
}

void applyLstmBackward(Stream stream, const LstmActivations& activations, const float* transposedRecurrent,
                       const float* upstream) {
  launch(stream, lstmBackwardKernel, {dim3(activations.sequenceCount), kLstmThreadCount}, activations,
         transposedRecurrent, upstream);
}

}  // namespace tourlab::kernels::cuda
