#pragma once

#include "core/kernels/cuda/tiles.h"
#include "core/neural/backend/operations.h"

// Passes tensors to the CUDA kernels.

namespace tourlab::neural {

namespace gpu = kernels::cuda;

inline int toInt(int64_t value) { return static_cast<int>(value); }

/// Returns the values of `x`, contiguous and without autograd history; undefined if `x` is.
inline Tensor makePlain(const Tensor& x) { return x.defined() ? x.detach().contiguous() : x; }

/// Returns null if `x` is undefined.
inline float* getData(const Tensor& x) {
  if (!x.defined()) return nullptr;
  TORCH_CHECK(x.is_contiguous(), "a CUDA kernel requires contiguous tensors");
  return x.data_ptr<float>();
}

/// Returns zeros shaped like each of `tensors`, or undefined for an undefined one. They share one allocation,
/// so that one kernel fills them.
std::vector<Tensor> makeZerosLikeEach(const std::vector<Tensor>& tensors);

/// Matrices [..., rows, columns] in the tensor cores' layout; empty if they are undefined.
class TiledTensor {
 public:
  TiledTensor(const Tensor& matrices, gpu::Operands operands);

  /// The result is valid while a copy of this object exists.
  const gpu::TiledMatrices& getView() const { return view_; }

 private:
  Tensor storage_;
  gpu::TiledMatrices view_;
};

enum class Transposition : std::uint8_t { None, Left, Right };

/// Returns a × b, of contiguous matrices or of batches of them. Small products always use float32.
Tensor multiplyOnGpu(gpu::Operands operands, const Tensor& a, const Tensor& b,
                     Transposition transposition = Transposition::None);

}  // namespace tourlab::neural
