#include <cublas_v2.h>

#include <stdexcept>
#include <string>

#include "core/kernels/cuda/matmul.h"

namespace tourlab::kernels::cuda {

// cuBLAS is column-major, so this computes outᵀ = bᵀ × aᵀ.
void multiply(BlasContext context, Operands operands, const MatmulShape& shape, MatmulInput a, MatmulInput b,
              float* out, float productScale, float outScale) {
  const auto rowCount = static_cast<int>(shape.rowCount);
  const auto innerCount = static_cast<int>(shape.innerCount);
  const auto columnCount = static_cast<int>(shape.columnCount);
  const auto handle = static_cast<cublasHandle_t>(context.handle);
  const cublasOperation_t aOperation = a.isTransposed ? CUBLAS_OP_T : CUBLAS_OP_N;
  const cublasOperation_t bOperation = b.isTransposed ? CUBLAS_OP_T : CUBLAS_OP_N;
  const int aStride = a.isTransposed ? rowCount : innerCount;
  const int bStride = b.isTransposed ? innerCount : columnCount;
  const cublasComputeType_t type =
      operands == Operands::Bfloat16 ? CUBLAS_COMPUTE_32F_FAST_16BF : CUBLAS_COMPUTE_32F;
  // Only the unbatched call splits a long inner dimension over blocks, which a weight's gradient needs.
  const cublasStatus_t status =
      shape.batchSize == 1
          ? cublasGemmEx(handle, bOperation, aOperation, columnCount, rowCount, innerCount, &productScale,
                         b.data, CUDA_R_32F, bStride, a.data, CUDA_R_32F, aStride, &outScale, out, CUDA_R_32F,
                         columnCount, type, CUBLAS_GEMM_DEFAULT)
          : cublasGemmStridedBatchedEx(handle, bOperation, aOperation, columnCount, rowCount, innerCount,
                                       &productScale, b.data, CUDA_R_32F, bStride,
                                       shape.innerCount * shape.columnCount, a.data, CUDA_R_32F, aStride,
                                       shape.rowCount * shape.innerCount, &outScale, out, CUDA_R_32F,
                                       columnCount, shape.rowCount * shape.columnCount,
                                       static_cast<int>(shape.batchSize), type, CUBLAS_GEMM_DEFAULT);
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

}  // namespace tourlab::kernels::cuda
