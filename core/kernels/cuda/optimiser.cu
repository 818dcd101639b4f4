#include "core/kernels/cuda/argument_list.cuh"
#include "core/kernels/cuda/optimiser.h"
#include "core/kernels/cuda/warp.cuh"

namespace tourlab::kernels::cuda {
namespace {

using ParameterList = ArgumentList<Parameter>;

__device__ int64_t countElements(const Parameter& parameter) {
  return int64_t{parameter.rowCount} * parameter.columnCount;
}

// Returns the element of `directions` for element `index` of this block's parameter.
__device__ float& getDirection(const ParameterList& parameters, const MuonDirections& directions, int index) {
  const Parameter& parameter = parameters.getItem();
  const int row = index / parameter.columnCount;
  const int column = index % parameter.columnCount;
  const int offset = parameter.rowCount < parameter.columnCount ? column * directions.columnCount + row
                                                                : row * directions.columnCount + column;
  return directions.matrices[parameters.getIndex() * directions.rowCount * directions.columnCount + offset];
}

__global__ void squareSumKernel(const __grid_constant__ ArgumentList<Array> arrays, float* sums) {
  const Array array = arrays.getItem();
  float sum = 0;
  forEachElement(array.size, [&](int64_t i) { sum += array.data[i] * array.data[i]; });
  sum = sumLanes(sum);
  if (getLane() == 0 && sum != 0) atomicAdd(sums + arrays.getIndex(), sum);
}

__global__ void adamKernel(const __grid_constant__ ParameterList parameters, AdamStep step) {
  const Parameter parameter = parameters.getItem();
  forEachElement(countElements(parameter), [&](int64_t i) {
    const float gradient = parameter.gradient[i] * step.gradientScale;
    const float mean = parameter.mean[i] + step.meanRate * (gradient - parameter.mean[i]);
    const float square = parameter.square[i] + step.squareRate * (gradient * gradient - parameter.square[i]);
    parameter.weight[i] -= step.stepSize * mean / (sqrtf(square) + step.epsilon);
    parameter.mean[i] = mean;
    parameter.square[i] = square;
  });
}

__global__ void muonDirectionKernel(const __grid_constant__ ParameterList parameters, float gradientScale,
                                    float momentum, MuonDirections directions) {
  const Parameter parameter = parameters.getItem();
  forEachElement(countElements(parameter), [&](int64_t i) {
    const float gradient = parameter.gradient[i] * gradientScale;
    const float mean = parameter.mean[i] += (1 - momentum) * (gradient - parameter.mean[i]);
    getDirection(parameters, directions, i) = gradient + momentum * (mean - gradient);
  });
}

__global__ void muonUpdateKernel(const __grid_constant__ ParameterList parameters, float rate,
                                 MuonDirections directions) {
  const Parameter parameter = parameters.getItem();
  const float stepSize =
      rate * sqrtf(fmaxf(1, static_cast<float>(parameter.columnCount) / parameter.rowCount));
  forEachElement(countElements(parameter), [&](int64_t i) {
    parameter.weight[i] -= stepSize * getDirection(parameters, directions, i);
  });
}

}  // namespace

void sumSquares(Stream stream, std::span<const Array> arrays, float* sums) {
  launchForEach(stream, squareSumKernel, arrays, sums);
}

void applyAdam(Stream stream, const AdamStep& step, std::span<const Parameter> parameters) {
  launchForEach(stream, adamKernel, parameters, step);
}

void computeMuonDirections(Stream stream, std::span<const Parameter> parameters, float gradientScale,
                           float momentum, const MuonDirections& directions) {
  launchForEach(stream, muonDirectionKernel, parameters, gradientScale, momentum, directions);
}

void applyMuonDirections(Stream stream, std::span<const Parameter> parameters, float rate,
                         const MuonDirections& directions) {
  launchForEach(stream, muonUpdateKernel, parameters, rate, directions);
}

}  // namespace tourlab::kernels::cuda
