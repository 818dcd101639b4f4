#pragma once

#include <ATen/core/Tensor.h>

#include "core/config/config.h"

namespace tourlab::neural {

/// An operand of a large matrix product. It is converted to `precision` once, and can be used in many
/// products.
class MatmulOperand {
 public:
  /// `x` is contiguous float32, read as [all other dimensions, the last].
  MatmulOperand(const at::Tensor& x, Precision precision);

  MatmulOperand transpose() const {
    MatmulOperand other = *this;
    other.isTransposed_ = !isTransposed_;
    return other;
  }

  bool isTransposed() const { return isTransposed_; }
  std::int64_t getRowCount() const { return isTransposed_ ? data_.size(-1) : data_.numel() / data_.size(-1); }
  std::int64_t getColumnCount() const { return data_.numel() / getRowCount(); }
  const at::Tensor& getData() const { return data_; }

 private:
  at::Tensor data_;
  bool isTransposed_ = false;
};

/// Returns a × b + bias, followed by ReLU if `relu`, in float32 and with `shape`. Both operands must have the
/// same precision.
at::Tensor multiply(const MatmulOperand& a, const MatmulOperand& b, at::IntArrayRef shape,
                    const at::Tensor& bias = {}, bool relu = false);

bool hasBfloat16Instructions();

}  // namespace tourlab::neural
