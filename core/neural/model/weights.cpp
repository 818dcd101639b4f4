#include "core/neural/model/weights.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/full.h>

#include <algorithm>
#include <span>

#include "core/support/error.h"

namespace tourlab::neural {
namespace {

std::span<float> getValues(const Tensor& tensor) {
  return {tensor.data_ptr<float>(), static_cast<std::size_t>(tensor.numel())};
}

}  // namespace

Tensor Weights::addUniform(std::string name, at::IntArrayRef shape, double bound) {
  if (device_.is_meta()) return addTensor(std::move(name), at::empty(shape, at::kMeta).requires_grad_());
  const Tensor tensor = at::empty(shape);
  for (float& value : getValues(tensor)) value = static_cast<float>(random_.nextUniform(-bound, bound));
  return addTensor(std::move(name), tensor.requires_grad_());
}

Tensor Weights::addConstant(std::string name, at::IntArrayRef shape, double value) {
  return addTensor(std::move(name), at::full(shape, value).requires_grad_());
}

Tensor Weights::addTensor(std::string name, const Tensor& tensor) {
  entries_.push_back(
      {std::move(name), tensor.variable_data().to(device_).requires_grad_(tensor.requires_grad())});
  return entries_.back().tensor;
}

Tensors Weights::listTrainable() const {
  Tensors tensors;
  for (const Entry& entry : entries_) {
    if (entry.tensor.requires_grad()) tensors.push_back(entry.tensor);
  }
  return tensors;
}

void Weights::copyFrom(const Weights& other) const {
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    entries_[i].tensor.variable_data().copy_(other.entries_[i].tensor.variable_data());
  }
}

void Weights::save(TensorFile& file, const std::string& prefix) const {
  for (const auto& [name, tensor] : entries_) {
    const Tensor hostTensor = tensor.variable_data().cpu();
    const auto values = getValues(hostTensor);
    file.tensors[prefix + name] = {tensor.sizes().vec(), {values.begin(), values.end()}};
  }
}

void Weights::load(const TensorFile& file, const std::string& prefix) const {
  for (const auto& [name, tensor] : entries_) {
    const auto stored = file.tensors.find(prefix + name);
    if (stored == file.tensors.end() || stored->second.shape != tensor.sizes().vec()) {
      throw InputError("{}: the tensor {}{} is missing or has the wrong shape", file.source, prefix, name);
    }
    if (!std::ranges::all_of(stored->second.values, [](float value) { return std::isfinite(value); })) {
      throw InputError("{}: the tensor {}{} has values that are not finite", file.source, prefix, name);
    }
    const Tensor hostTensor = at::empty(tensor.sizes());
    std::ranges::copy(stored->second.values, getValues(hostTensor).begin());
    tensor.variable_data().copy_(hostTensor);
  }
}

}  // namespace tourlab::neural
