#include "core/neural/ablation.h"

#include <ATen/core/grad_mode.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <memory>
#include "core/neural/model/policy.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {

using namespace neural;

namespace {

constexpr std::string_view kLstm = "lstm";
constexpr std::string_view kDecoder = "decoder";
constexpr std::string_view kGlimpse = "glimpse";

// Returns the tensor without autograd history; undefined if the architecture lacks it.
Tensor findWeight(const Policy& policy, const std::string& name) {
  const auto& entries = policy.getWeights().getEntries();
  const auto found = std::ranges::find(entries, name, &Weights::Entry::name);
  return found == entries.end() ? Tensor() : found->tensor.variable_data();
}

void disableLstmMemory(const Policy& policy) {
  constexpr double kClosedGateBias = -30;
  constexpr int kForgetGate = 1;
  for (int64_t layer = 1; layer <= policy.getConfig().rnnLayers; ++layer) {
    findWeight(policy, fmt::format("lstm{}.recurrent", layer)).zero_();
    findWeight(policy, fmt::format("lstm{}.input.weight", layer)).chunk(4, 1)[kForgetGate].zero_();
    findWeight(policy, fmt::format("lstm{}.input.bias", layer)).chunk(4)[kForgetGate].fill_(kClosedGateBias);
  }
}

// `head` counts from 1, and 0 selects the whole view.
void disableAttention(const Policy& policy, const std::string& view, int64_t head) {
  const auto zeroHead = [&](const Tensor& weight, int64_t axis) {
    if (weight.defined())
      (head == 0 ? weight : weight.chunk(policy.getConfig().heads, axis)[head - 1]).zero_();
  };
  if (view == kDecoder) {
    // The output projection also carries the residual context, so the values are zeroed instead. Their bias
    // stands for that of the projection, and stays.
    zeroHead(findWeight(policy, "decoder.keys_and_values.weight").chunk(2, 1)[1], 1);
    zeroHead(findWeight(policy, "local.decoder.offsets"), 1);
    return;
  }
  for (const char* name : {".join.weight", ".output"}) zeroHead(findWeight(policy, view + name), 0);
  if (head > 0) return;
  for (const char* name :
       {".join.bias", ".feed_forward.reduce.weight", ".feed_forward.reduce.bias", ".reduce"})
    zeroHead(findWeight(policy, view + name), 0);
}

}  // namespace

std::string formatComponent(std::string_view view, int head) {
  return view.starts_with(kGlimpse) || view == "pointer" ? std::string(view)
                                                         : fmt::format("{}.{}", view, head);
}

std::vector<std::string> listComponents(const ModelConfig& config) {
  std::vector<std::string> names;
  const auto addView = [&](const std::string& view) {
    names.push_back(view);
    for (int head = 1; head <= config.heads; ++head) names.push_back(formatComponent(view, head));
  };
  for (int layer = 1; config.isStepEncoder() && layer <= config.stepLayers; ++layer)
    addView(fmt::format("layer{}", layer));
  for (int layer = 1; layer <= config.getEncoderLayerCount(); ++layer)
    addView(fmt::format("encoder{}", layer));
  if (config.isEncoderDecoder() && config.rnnLayers > 0) names.emplace_back(kLstm);
  if (config.uses(DecoderKind::SelfAttention)) addView(std::string(kDecoder));
  for (int glimpse = 1; config.uses(DecoderKind::Pointer) && glimpse <= config.glimpses; ++glimpse)
    names.push_back(fmt::format("{}{}", kGlimpse, glimpse));
  return names;
}

std::vector<std::string> parseComponents(const ModelConfig& config, std::string_view list) {
  const std::vector<std::string> known = listComponents(config);
  std::string words = toLowerCase(list);
  std::ranges::replace(words, ',', ' ');
  std::vector<std::string> components;
  for (std::string_view rest = trimWhitespace(words); !rest.empty() || components.empty();) {
    std::string_view word = takeWord(rest);
    if (word.starts_with(kGlimpse) && word.ends_with(".1")) word.remove_suffix(2);
    if (std::ranges::count(known, word) == 0) {
      std::vector<std::string> views = known;
      std::erase_if(views, [](const std::string& name) { return name.find('.') != std::string::npos; });
      throw InputError(
          "the model has no component {}; it has {}{}", quoteForMessage(word),
          views.empty() ? "none" : fmt::to_string(fmt::join(views, ", ")),
          views.size() < known.size() ? fmt::format(", with the heads .1 to .{}", config.heads) : "");
    }
    if (std::ranges::count(components, word) == 0) components.emplace_back(word);
  }
  return components;
}

std::string describeDisabling(const ModelConfig& config) {
  std::vector<std::string_view> sentences;
  if (config.usesHeads())
    sentences.emplace_back("A disabled head's weighted sum of values is 0, apart from biases.");
  if (config.isStepEncoder()) sentences.emplace_back("A disabled layer passes its input on unchanged.");
  if (config.getEncoderLayerCount() > 0)
    sentences.emplace_back("A disabled encoder layer adds nothing to its input, and still normalises it.");
  if (config.uses(DecoderKind::SelfAttention))
    sentences.emplace_back("Disabling the decoder disables all its heads.");
  if (config.uses(DecoderKind::Pointer) && config.glimpses > 0)
    sentences.emplace_back(
        "A disabled glimpse is skipped; glimpses share their weights, so it does not matter which.");
  if (config.isEncoderDecoder() && config.rnnLayers > 0)
    sentences.emplace_back(
        "A disabled LSTM starts every step from the zero state, so it sees only the current city.");
  sentences.emplace_back("Nothing is trained again.");
  return fmt::to_string(fmt::join(sentences, " "));
}

Model disableComponents(const Model& model, std::span<const std::string> components) {
  if (components.empty()) return model;
  const at::NoGradGuard noGradient;
  Config config = model.getConfig();
  config.model.glimpses -=
      std::ranges::count_if(components, [](const std::string& name) { return name.starts_with(kGlimpse); });
  const std::unique_ptr<Policy> policy = makePolicy(config.model, getFusedOperations(), /*seed=*/0);
  policy->getWeights().copyFrom(model.getPolicy().getWeights());
  for (const std::string& component : components) {
    const std::size_t dot = component.find('.');
    if (component == kLstm) {
      disableLstmMemory(*policy);
    } else if (!component.starts_with(kGlimpse)) {
      disableAttention(*policy, component.substr(0, dot),
                       dot == std::string::npos ? 0 : parseInteger(component.substr(dot + 1)).value_or(0));
    }
  }
  return {config, *policy, model.getCritic()};
}

std::string formatAblatedName(const std::string& name, std::span<const std::string> components) {
  return components.empty() ? name : fmt::format("{} without {}", name, fmt::join(components, "+"));
}

}  // namespace tourlab
