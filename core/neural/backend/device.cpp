#include "core/neural/backend/device.h"

#include "core/support/error.h"

#ifdef TOURLAB_CUDA
#include <ATen/Context.h>
#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#endif

namespace tourlab::neural {

c10::Device requireDevice(Device device) {
  if (device == Device::Cpu) return c10::kCPU;
#ifdef TOURLAB_CUDA
  if (c10::cuda::device_count() == 0)
    throw InputError(
        "device: no CUDA GPU was found; check the driver with nvidia-smi, and CUDA_VISIBLE_DEVICES");
  at::globalContext().lazyInitDevice(c10::kCUDA);
  return {c10::kCUDA, 0};
#else
  throw InputError("device: this build's LibTorch has no CUDA; see \"Clusters and GPUs\" in the manual");
#endif
}

Capabilities getDeviceCapabilities([[maybe_unused]] c10::Device device) {
  Capabilities capabilities{.allowsHostAccess = false,
                            .shardsForCache = false,
                            .usesWorkerThreads = false,
                            .supportsLogitTables = false,
                            .capturesSteps = true};
#ifdef TOURLAB_CUDA
  // A backward pass holds several tensors of the largest size for each layer.
  constexpr std::size_t kMaxTensorCount = 32;
  if (device.is_cuda()) {
    capabilities.maxTensorFloats = static_cast<std::int64_t>(
        at::cuda::getDeviceProperties(device.index())->totalGlobalMem / kMaxTensorCount / sizeof(float));
  }
#endif
  return capabilities;
}

#ifdef TOURLAB_CUDA_KERNELS
bool supportsCudaKernels(c10::Device device) {
  constexpr int kAmpere = 8;
  return device.is_cuda() && at::cuda::getDeviceProperties(device.index())->major >= kAmpere;
}

kernels::cuda::Stream getCudaStream() { return {c10::cuda::getCurrentCUDAStream().stream()}; }
kernels::cuda::BlasContext getBlasContext() { return {at::cuda::getCurrentCUDABlasHandle()}; }
#else
bool supportsCudaKernels(c10::Device /*device*/) { return false; }
#endif

struct CudaGraphRunner::Impl {
  std::function<void()> replay;
#ifdef TOURLAB_CUDA
  std::optional<c10::cuda::CUDAStream> stream;  // the default stream cannot be captured
#endif
};

CudaGraphRunner::CudaGraphRunner([[maybe_unused]] c10::Device device) : impl_(std::make_unique<Impl>()) {
#ifdef TOURLAB_CUDA
  if (device.is_cuda()) impl_->stream = c10::cuda::getStreamFromPool(false, device.index());
#endif
}

CudaGraphRunner::~CudaGraphRunner() = default;

void CudaGraphRunner::run(const std::function<void()>& task) const {
#ifdef TOURLAB_CUDA
  if (impl_->stream) {
    c10::cuda::getCurrentCUDAStream().synchronize();
    const c10::cuda::CUDAStreamGuard onOwnStream(*impl_->stream);
    task();
    impl_->stream->synchronize();
    return;
  }
#endif
  task();
}

void CudaGraphRunner::capture(std::function<void()> task) {
#ifdef TOURLAB_CUDA
  if (impl_->stream) {
    const auto graph = std::make_shared<at::cuda::CUDAGraph>();
    run([&] {
      // The graph allocates from a private pool, and cached blocks cannot be freed during capture.
      c10::cuda::CUDACachingAllocator::emptyCache();
      graph->capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
      try {
        task();
      } catch (...) {
        graph->capture_end();
        throw;
      }
      graph->capture_end();
    });
    impl_->replay = [graph] { graph->replay(); };
    return;
  }
#endif
  impl_->replay = std::move(task);
}

void CudaGraphRunner::release() { impl_->replay = {}; }

void CudaGraphRunner::replay() const { run(impl_->replay); }

}  // namespace tourlab::neural
