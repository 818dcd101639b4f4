#pragma once

#include <c10/core/Device.h>

#include <functional>
#include <memory>

#include "core/config/config.h"
#include "core/kernels/cuda/views.h"
#include "core/neural/backend/capabilities.h"

/// The only code that uses LibTorch's CUDA API.
namespace tourlab::neural {

/// Throws InputError, with the cause, if this build or this machine lacks `device`.
c10::Device requireDevice(Device device);

/// Returns the capabilities of a GPU. A `device` of another type stands in for one in tests.
Capabilities getDeviceCapabilities(c10::Device device);

/// Whether this build has the CUDA kernels, and `device` is a GPU that can run them.
bool supportsCudaKernels(c10::Device device);
/// Return LibTorch's current stream, and its cuBLAS context for that stream. Both require
/// `supportsCudaKernels`.
kernels::cuda::Stream getCudaStream();
kernels::cuda::BlasContext getBlasContext();

/// Runs a function repeatedly on one device. On a GPU, it uses a dedicated stream and can capture the
/// function in a CUDA graph; elsewhere, a replay calls the function.
class CudaGraphRunner {
 public:
  explicit CudaGraphRunner(c10::Device device);
  ~CudaGraphRunner();

  /// Calls `task`, and waits until the device has finished it.
  void run(const std::function<void()>& task) const;
  /// Records `task` for `replay`, without executing it. A replay reads and writes the same tensors, and
  /// runs no host code. `task` must have been passed to `run` before, and must behave identically under
  /// capture.
  void capture(std::function<void()> task);
  void replay() const;
  /// Frees the captured graph.
  void release();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace tourlab::neural
