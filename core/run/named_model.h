#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "core/neural/model.h"

namespace tourlab {

/// Appends " (taught)" if the model was trained by imitation, so that no result presents it as pure
/// reinforcement learning.
inline std::string formatModelLabel(const std::string& name, const Config& config) {
  return config.usesImitation() ? name + " (taught)" : name;
}

struct NamedModel {
  std::string name;  ///< labels the model's results
  Model model;
  std::filesystem::path source = {};  ///< an argument for ModelSource::parse; empty for an unsaved model
};

/// The default config of a fork: the model's own, on all CPU cores.
inline Config makeForkConfig(const Model& model) {
  Config config = model.getConfig();
  config.runtime.threads = 0;
  config.runtime.device = Device::Cpu;
  return config;
}

/// The bundled model for users' own instances.
inline constexpr const char* kDefaultModelName = "general";

/// The models that are compiled into the program.
std::span<const std::string_view> getBundledModelNames();
/// Appended to the name of one of them, it names the same network with random weights.
inline constexpr std::string_view kUntrainedSuffix = "-untrained";

/// Each of those names, and then each with that suffix.
std::vector<std::string> listBundledAndUntrainedNames();

/// Throws InputError if `name` is not one of these.
NamedModel loadBundledModel(std::string_view name);

}  // namespace tourlab
