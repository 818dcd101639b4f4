#include "core/config/presets.h"

#include "core/config/parameters.h"

namespace tourlab {
namespace {

const Preset& findPreset(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Preset& preset : listPresets()) names.push_back(preset.name);
  return listPresets()[parseName<std::size_t>(names, name, "preset")];
}

}  // namespace

std::span<const Preset> listPresets() {
  // clang-format off
  static const std::vector<Preset> allPresets = {
    {"thesis-pointer", "The thesis's LSTM and additive pointer, with a critic.", {}},
    {"thesis-self-attention", "The thesis's encoder layer, LSTM and multi-head decoder, with a critic.",
     {{"encoder-layers", "1"}, {"decoder", "self-attention"}, {"learning-rate", "5e-4"}, {"entropy-bonus", "0.5"}}},
    {"attention-model", "Kool et al. 2019: three encoder layers, no LSTM, and a greedy-rollout baseline.",
     {{"embedding", "linear"}, {"encoder-layers", "3"}, {"heads", "8"}, {"rnn-layers", "0"},
      {"decoder", "self-attention"}, {"glimpse-keeps-state", "false"}, {"baseline", "greedy-rollout"}, {"learning-rate", "3e-4"},
      {"entropy-bonus", "0"}}},
    {"pomo", "Kwon et al. 2020: six encoder layers, and a rollout from every city with a shared baseline.",
     {{"embedding", "linear"}, {"encoder-layers", "6"}, {"heads", "8"}, {"rnn-layers", "0"},
      {"decoder", "self-attention"}, {"glimpse-keeps-state", "false"}, {"baseline", "shared"}, {"rollouts", "0"}, {"batch-size", "64"},
      {"learning-rate", "3e-4"}, {"entropy-bonus", "0"}}},
    {"fast", "A small attention model with a local view and Muon, which first imitates local search.",
     {{"embedding", "linear"}, {"width", "64"}, {"encoder-layers", "3"}, {"feed-forward", "128"},
      {"normalisation", "instance"}, {"rnn-layers", "0"}, {"decoder", "self-attention"},
      {"decoder-feed-forward", "128"}, {"distance-prior", "true"}, {"local-view", "true"}, {"taught-share", "0.6"},
      {"loss", "preference"}, {"baseline", "shared"}, {"batch-size", "16"}, {"rollouts", "8"}, {"optimiser", "muon"},
      {"learning-rate", "3e-3"}, {"muon-rate", "7e-3"}, {"entropy-bonus", "0"}, {"steps", "0"},
      {"seconds", "30"}, {"validation-steps", "250"}, {"checkpoint-steps", "1000"}}},
    {"step-encoder", "Encodes the nearest cities and a summary of the rest at every step, and imitates Lin-Kernighan.",
     {{"architecture", "step-encoder"}, {"cities", "100"}, {"width", "48"}, {"heads", "3"}, {"score-clip", "0"},
      {"taught-share", "1"}, {"label-cities", "500"}, {"batch-size", "256"}, {"optimiser", "muon"},
      {"muon-rate", "1e-2"}, {"schedule", "trapezoid"}, {"warmup-steps", "100"}, {"entropy-bonus", "0"}, {"steps", "0"},
      {"seconds", "600"}, {"validation-steps", "500"}, {"validation-size", "128"}, {"checkpoint-steps", "1000"}}},
  };
  // clang-format on
  return allPresets;
}

Config makeConfig(const Settings& settings) {
  const Preset* preset = &listPresets().front();
  for (const auto& [key, value] : settings) {
    if (key == "preset") preset = &findPreset(value);
  }
  Config config;
  config.preset = preset->name;
  for (const auto& [key, value] : preset->changes) findParameter(key).parseValue(config, value);
  return applySettings(std::move(config), settings);
}

Config applySettings(Config config, const Settings& settings) {
  bool hasSteps = false;
  bool hasSeconds = false;
  for (const auto& [key, value] : settings) {
    if (key == "origin")
      config.weightInitialisation = parseName<WeightInitialisation>(kWeightInitialisationNames, value, key);
    if (key == "preset" || key == "origin") continue;
    if (key.ends_with(kHashKeySuffix)) {
      const Parameter& source = findParameter(key.substr(0, key.size() - kHashKeySuffix.size()));
      if (source.isPath()) {
        source.field.setSource(config, {source.formatValue(config), value});
        continue;
      }
    }
    const Parameter& parameter = findParameter(key);
    parameter.parseValue(config, value);
    hasSteps |= parameter.key == "steps";
    hasSeconds |= parameter.key == "seconds";
  }
  if (config.stopping.seconds > 0 && hasSeconds && !hasSteps) config.stopping.steps = 0;
  if (config.stopping.steps > 0 && hasSteps && !hasSeconds) config.stopping.seconds = 0;
  return config;
}

Settings listSettings(const Config& config) {
  const Config preset = makeConfig({{"preset", config.preset}});
  const bool hasBothBudgets = config.stopping.steps > 0 && config.stopping.seconds > 0;
  Settings settings{{"preset", config.preset}};
  for (const Parameter& parameter : listParameters()) {
    const bool differs = parameter.isApplicable(config) && !parameter.hasSameValue(config, preset);
    if (differs || (hasBothBudgets && (parameter.key == "steps" || parameter.key == "seconds")))
      settings.emplace_back(parameter.key, parameter.formatValue(config));
  }
  return settings;
}

std::string formatCommandLineFlags(const Config& config) {
  std::string flags;
  for (const auto& [key, value] : listSettings(config))
    flags += fmt::format(" --{} {}", key, quoteForShell(value));
  return flags.substr(1);
}

}  // namespace tourlab
