// Large matrix products use oneDNN. On one core it is 5 to 15% faster than OpenBLAS at these shapes, fuses
// the bias and the ReLU, and accumulates bfloat16 into float32, which ATen's product cannot.

#include "core/neural/backend/matmul.h"

#include <ATen/EmptyTensor.h>
#include <omp.h>
#include <dnnl.hpp>

#include <map>
#include "core/kernels/cpu/dense.h"

namespace tourlab::neural {
namespace {

using dnnl::memory;

struct MatmulKey {
  memory::dim rows, columns, depth;
  bool leftTransposed, rightTransposed, bfloat16, biased, relu;
  int threads;  // a primitive is built for a number of threads
  auto operator<=>(const MatmulKey&) const = default;
};

const dnnl::engine& getEngine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

class MatmulPrimitive {
 public:
  explicit MatmulPrimitive(const MatmulKey& key)
      : left_(makeMatrixMemory(key.rows, key.depth, key.leftTransposed, key.bfloat16)),
        right_(makeMatrixMemory(key.depth, key.columns, key.rightTransposed, key.bfloat16)),
        bias_(makeMatrixMemory(1, key.columns)),
        out_(makeMatrixMemory(key.rows, key.columns)),
        arguments_{
            {DNNL_ARG_SRC, left_.get()}, {DNNL_ARG_WEIGHTS, right_.get()}, {DNNL_ARG_DST, out_.get()}} {
    dnnl::post_ops postOps;
    if (key.relu) postOps.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(postOps);
    if (key.biased) arguments_.push_back({DNNL_ARG_BIAS, bias_.get()});
    primitive_ = dnnl::matmul({getEngine(), left_.get_desc(), right_.get_desc(),
                               key.biased ? bias_.get_desc() : memory::desc(), out_.get_desc(), attributes});
  }

  void run(void* left, void* right, void* bias, void* out) {
    left_.set_data_handle(left);
    right_.set_data_handle(right);
    bias_.set_data_handle(bias);
    out_.set_data_handle(out);
    // The C++ call would build a hash map of the arguments every time.
    dnnl::error::wrap_c_api(dnnl_primitive_execute(primitive_.get(), stream_.get(),
                                                   static_cast<int>(arguments_.size()), arguments_.data()),
                            "a matrix product failed");
  }

 private:
  static memory makeMatrixMemory(memory::dim rows, memory::dim columns, bool transposed = false,
                                 bool bfloat16 = false) {
    return {{{rows, columns},
             bfloat16 ? memory::data_type::bf16 : memory::data_type::f32,
             transposed ? memory::format_tag::ba : memory::format_tag::ab},
            getEngine(),
            nullptr};
  }

  memory left_, right_, bias_, out_;
  std::vector<dnnl_exec_arg_t> arguments_;
  dnnl::matmul primitive_;
  dnnl::stream stream_{getEngine()};
};

// The cache is per thread, since a primitive's scratch memory belongs to the thread that created it.
MatmulPrimitive& getCachedPrimitive(const MatmulKey& key) {
  constexpr std::size_t kMaxCachedPrimitives = 512;
  thread_local std::map<MatmulKey, MatmulPrimitive> products;
  if (products.size() > kMaxCachedPrimitives) products.clear();
  return products.try_emplace(key, key).first->second;
}

// oneDNN is slower than the kernels for a product with a side of a few elements, which a low-rank embedding
// gives, and for the few rows of one decoding step. Returns false for any other product.
bool tryMultiplySmall(const MatmulOperand& a, const MatmulOperand& b, const at::Tensor& bias,
                      const at::Tensor& out) {
  constexpr std::size_t kMaxNarrowSide = 8;
  constexpr std::size_t kMaxStepMultiplyAdds = 1 << 20;
  if (a.getData().scalar_type() != at::kFloat || b.isTransposed()) return false;
  const kernels::ProductShape shape{static_cast<std::size_t>(a.getRowCount()),
                                    static_cast<std::size_t>(b.getColumnCount()),
                                    static_cast<std::size_t>(a.getColumnCount())};
  const kernels::InputRows left{a.getData().const_data_ptr<float>(),
                                static_cast<std::size_t>(a.getData().size(-1))};
  const kernels::InputRows right{b.getData().const_data_ptr<float>(), shape.columns};
  const kernels::OutputRows result{out.data_ptr<float>(), shape.columns};
  if (a.isTransposed()) {
    if (shape.rows > kMaxNarrowSide || bias.defined()) return false;
    kernels::multiplySmallTransposed(left, right, result, shape);
  } else {
    if (shape.depth > kMaxNarrowSide && shape.rows * shape.columns * shape.depth > kMaxStepMultiplyAdds)
      return false;
    kernels::multiplySmall(left, right, bias.defined() ? bias.const_data_ptr<float>() : nullptr, result,
                           shape);
  }
  return true;
}

}  // namespace

MatmulOperand::MatmulOperand(const at::Tensor& x, Precision precision)
    : data_(precision == Precision::Bfloat16 ? x.variable_data().to(at::kBFloat16) : x) {}

at::Tensor multiply(const MatmulOperand& a, const MatmulOperand& b, at::IntArrayRef shape,
                    const at::Tensor& bias, bool relu) {
  at::Tensor out = at::detail::empty_cpu(shape, at::kFloat);
  if (!relu && tryMultiplySmall(a, b, bias, out)) return out;
  getCachedPrimitive({a.getRowCount(), b.getColumnCount(), a.getColumnCount(), a.isTransposed(),
                      b.isTransposed(), a.getData().scalar_type() == at::kBFloat16, bias.defined(), relu,
                      omp_in_parallel() != 0 ? 1 : omp_get_max_threads()})
      .run(a.getData().data_ptr(), b.getData().data_ptr(), bias.defined() ? bias.data_ptr() : nullptr,
           out.data_ptr());
  return out;
}

bool hasBfloat16Instructions() {
  const auto requiredBits = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_bf16);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & requiredBits) == requiredBits;
}

}  // namespace tourlab::neural
