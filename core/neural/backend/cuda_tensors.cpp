#include "core/neural/backend/cuda_tensors.h"

#include <algorithm>

#include "core/kernels/cuda/matmul.h"

namespace tourlab::neural {

std::vector<Tensor> makeZerosLikeEach(const std::vector<Tensor>& tensors) {
  constexpr std::size_t kAlignment = 64;
  const auto countFloats = [](const Tensor& x) {
    return x.defined() ? static_cast<int64_t>(kernels::roundUp(x.numel(), kAlignment)) : 0;
  };
  int64_t floatCount = 0;
  for (const Tensor& x : tensors) floatCount += countFloats(x);
  const Tensor all = tensors.front().new_zeros({floatCount});
  std::vector<Tensor> zeros;
  int64_t offset = 0;
  for (const Tensor& x : tensors) {
    zeros.push_back(x.defined() ? all.narrow(0, offset, x.numel()).view(x.sizes()) : x);
    offset += countFloats(x);
  }
  return zeros;
}

TiledTensor::TiledTensor(const Tensor& matrices, gpu::Operands operands) {
  if (!matrices.defined()) return;
  const Tensor plain = makePlain(matrices);
  view_ = {operands, toInt(plain.numel() / plain.size(-2) / plain.size(-1)), toInt(plain.size(-2)),
           toInt(plain.size(-1))};
  storage_ = plain.new_empty({view_.countFloats()});
  view_.storage = getData(storage_);
  gpu::convertToTiles(getCudaStream(), getData(plain), view_);
}

Tensor multiplyOnGpu(gpu::Operands operands, const Tensor& a, const Tensor& b, Transposition transposition) {
  // A shorter side holds coordinates or a basis, which need their precision and cost little.
  constexpr int64_t kMinBfloat16Side = 32;
  const bool isLeftTransposed = transposition == Transposition::Left;
  const bool isRightTransposed = transposition == Transposition::Right;
  const gpu::MatmulShape shape{a.size(isLeftTransposed ? -1 : -2), a.size(isLeftTransposed ? -2 : -1),
                               b.size(isRightTransposed ? -2 : -1), a.dim() == 3 ? a.size(0) : 1};
  Tensor out = a.dim() == 3 ? a.new_empty({shape.batchSize, shape.rowCount, shape.columnCount})
                            : a.new_empty({shape.rowCount, shape.columnCount});
  if (std::min({shape.rowCount, shape.innerCount, shape.columnCount}) < kMinBfloat16Side)
    operands = gpu::Operands::Float32;
  gpu::multiply(getBlasContext(), operands, shape, {getData(a), isLeftTransposed},
                {getData(b), isRightTransposed}, getData(out));
  return out;
}

}  // namespace tourlab::neural
