#include "core/neural/backend/autograd.h"

#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>

namespace tourlab::neural {
namespace {

using torch::autograd::AutogradContext;

struct Closure : torch::CustomClassHolder {
  Backward backward;
  std::vector<std::size_t> definedInputs;
};

struct FusedFunction : torch::autograd::Function<FusedFunction> {
  static Tensors forward(AutogradContext* context, at::TensorList /*inputs*/, const Tensors* outputs,
                         const c10::intrusive_ptr<Closure>& closure) {
    context->saved_data["closure"] = c10::IValue::make_capsule(closure);
    // Autograd history is attached to aliases. On the outputs themselves, it would form a reference cycle
    // with a closure that captured one.
    Tensors aliases;
    for (const at::Tensor& output : *outputs) aliases.push_back(output.variable_data());
    return aliases;
  }

  static Tensors backward(AutogradContext* context, Tensors gradients) {
    const auto closure =
        c10::static_intrusive_pointer_cast<Closure>(context->saved_data["closure"].toCapsule());
    for (at::Tensor& gradient : gradients) gradient = gradient.contiguous();
    // Moving the function out frees its captures at once, so the next node reuses that memory while it is
    // cached.
    const Tensors inputGradients = std::exchange(closure->backward, nullptr)(gradients);
    Tensors result;
    for (const std::size_t index : closure->definedInputs) result.push_back(inputGradients[index]);
    result.resize(result.size() + 2);  // for forward's other two arguments
    return result;
  }
};

}  // namespace

bool needsGradient(const Tensors& inputs) {
  return c10::GradMode::is_enabled() && std::ranges::any_of(inputs, [](const at::Tensor& input) {
           return input.defined() && input.requires_grad();
         });
}

Tensors makeDifferentiable(const Tensors& inputs, Tensors outputs, Backward backward) {
  if (!needsGradient(inputs)) return outputs;
  const auto closure = c10::make_intrusive<Closure>();
  closure->backward = std::move(backward);
  Tensors defined;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].defined()) continue;
    defined.push_back(inputs[i]);
    closure->definedInputs.push_back(i);
  }
  return FusedFunction::apply(at::TensorList(defined), &outputs, closure);
}

at::Tensor makeOutputDifferentiable(const Tensors& inputs, const at::Tensor& output,
                                    std::function<Tensors(const at::Tensor&)> backward) {
  return makeDifferentiable(inputs, {output}, [backward = std::move(backward)](const Tensors& upstream) {
    return backward(upstream[0]);
  })[0];
}

Tensors computeGradients(const Tensors& outputs, const Tensors& inputs, const Tensors& seeds) {
  return torch::autograd::grad(outputs, inputs, seeds, /*retain_graph=*/false, /*create_graph=*/false,
                               /*allow_unused=*/true);
}

}  // namespace tourlab::neural
