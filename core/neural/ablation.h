#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>
#include "core/neural/model.h"

namespace tourlab {

/// Returns the names of the parts that `disableComponents` accepts, in the order of the network: each view of
/// a trace except `pointer`, followed by any heads (`encoder2`, `encoder2.1`…), and `lstm`.
std::vector<std::string> listComponents(const ModelConfig& config);

/// Returns the name of a view's head among `listComponents`, if it has one.
std::string formatComponent(std::string_view view, int head);

/// Splits a list at commas and normalises the names. Throws InputError, listing the model's components, for
/// an unknown one.
std::vector<std::string> parseComponents(const ModelConfig& config, std::string_view list);

/// States what disabling means for each kind of component that `config` has.
std::string describeDisabling(const ModelConfig& config);

/// Returns `model` with the weights changed so that `components`, from `listComponents`, have no effect. A
/// disabled head still has attention weights, which nothing reads.
Model disableComponents(const Model& model, std::span<const std::string> components);

/// Appends " without" and `components` to a model's name, unless there are none.
std::string formatAblatedName(const std::string& name, std::span<const std::string> components);

}  // namespace tourlab
