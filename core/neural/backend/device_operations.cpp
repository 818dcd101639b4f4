// Selects the implementation of Operations for a device.

#include "core/neural/backend/reference_operations.h"

#ifdef TOURLAB_CUDA_KERNELS
#include "core/neural/backend/cuda_operations.h"
#endif

namespace tourlab::neural {
namespace {

class DeviceOperations final : public ReferenceOperations {
 public:
  explicit DeviceOperations(at::Device device, at::ScalarType tokenProductType = at::kFloat)
      : device_(device), capabilities_(getDeviceCapabilities(device)), tokenProductType_(tokenProductType) {}

  at::Device getDevice() const override { return device_; }
  Capabilities getCapabilities() const override { return capabilities_; }
  Tensor applyTokenLayer(const TokenBatch& tokens, const TokenLayer& layer) const override {
    return applyReferenceTokenLayer(tokens, layer, tokenProductType_);
  }

 private:
  at::Device device_;
  Capabilities capabilities_;
  at::ScalarType tokenProductType_;
};

}  // namespace

const Operations& getDeviceReferenceOperations(at::Device device) {
  if (device.is_cuda()) {
    static const DeviceOperations cuda(device);
    return cuda;
  }
  static const DeviceOperations cpu(at::kCPU);
  static const DeviceOperations meta(at::kMeta);
  return device.is_meta() ? meta : cpu;
}

const Operations& getDeviceOperations(at::Device device, Precision precision) {
#ifdef TOURLAB_CUDA_KERNELS
  if (supportsCudaKernels(device)) {
    static const auto single = makeCudaOperations(device, Precision::Float32);
    static const auto half = makeCudaOperations(device, Precision::Bfloat16);
    return precision == Precision::Bfloat16 ? *half : *single;
  }
#endif
  if (device.is_cuda() && precision == Precision::Bfloat16) {
    static const DeviceOperations half(device, at::kBFloat16);
    return half;
  }
  return getDeviceReferenceOperations(device);
}

}  // namespace tourlab::neural
