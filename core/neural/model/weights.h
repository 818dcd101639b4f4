#pragma once

#include <string>
#include <vector>

#include "core/formats/safetensors.h"
#include "core/neural/backend/autograd.h"
#include "core/neural/backend/operations.h"
#include "core/support/random.h"

namespace tourlab::neural {

/// Every tensor of a network, by name. Layers create their tensors only through this class, and the optimiser
/// and checkpoints use all its entries, so neither can miss a weight. The names are the checkpoint format.
class Weights {
 public:
  struct Entry {
    std::string name;
    Tensor tensor;
  };

  explicit Weights(at::Device device = at::kCPU, Random random = {0, RandomStream::Weights})
      : device_(device), random_(random) {}

  at::Device getDevice() const { return device_; }

  /// Adds a trainable tensor that is uniform in ±`bound`.
  Tensor addUniform(std::string name, at::IntArrayRef shape, double bound);
  /// Adds a trainable tensor filled with `value`.
  Tensor addConstant(std::string name, at::IntArrayRef shape, double value);
  /// Adds `tensor`, which is trainable only if it requires a gradient. Returns its copy on the device.
  Tensor addTensor(std::string name, const Tensor& tensor);

  const std::vector<Entry>& getEntries() const { return entries_; }
  Tensors listTrainable() const;

  /// `other` must come from the same architecture.
  void copyFrom(const Weights& other) const;
  void save(TensorFile& file, const std::string& prefix) const;
  /// Throws InputError if a tensor is missing, has another shape or is not finite.
  void load(const TensorFile& file, const std::string& prefix) const;

 private:
  at::Device device_;
  Random random_;
  std::vector<Entry> entries_;
};

}  // namespace tourlab::neural
