#include "core/neural/network_description.h"

#include <fmt/format.h>
#include <algorithm>
#include <memory>
#include <numeric>
#include "core/config/parameters.h"
#include "core/neural/learning/baseline.h"
#include "core/neural/model/step_tokens.h"

namespace tourlab {

using namespace neural;

namespace {

NetworkBlock describeBlock(const std::string& name, const Config& config) {
  const ModelConfig& model = config.model;
  const auto formatValue = [&](std::string_view key) { return findParameter(key).formatValue(config); };
  const std::string number = name.substr(name.find_last_not_of("0123456789") + 1);
  const std::string cityVectors = fmt::format("{} cities × {}", config.problem.cityCount, model.width);
  const std::int64_t tokenCount = StepTokens::getMaxTokenCount(static_cast<int>(model.nearCityCount));
  const std::string tokenVectors = fmt::format("{} tokens × {}", tokenCount, model.width);
  const std::string attention =
      fmt::format("{} heads, feed-forward {}", model.heads, model.getFeedForwardWidth());
  if (name == kCriticBlockName) {
    const bool isPerStep = config.learning.baseline == BaselineKind::TdCritic;
    return {name,         "Critic",   isPerStep ? "the remaining length" : "the tour's length",
            "1 estimate", "baseline", isPerStep};
  }
  if (name == "embedding" && model.isStepEncoder())
    return {
        name,         "Token embedding", fmt::format("{} features of each token", StepTokens::kFeatureCount),
        tokenVectors, "near-cities",     true};
  if (name == "embedding") return {name, "Embedding", formatValue("embedding"), cityVectors, "embedding"};
  if (name.starts_with("encoder"))
    return {name, fmt::format("Encoder layer {}", number), attention, cityVectors, "encoder-layers"};
  if (name.starts_with("layer"))
    return {name, fmt::format("Layer {}", number), attention, tokenVectors, "step-layers", true};
  if (name.starts_with("lstm"))
    return {name,
            fmt::format("LSTM layer {}", number),
            "reads the last city",
            fmt::format("context of {}", model.width),
            "rnn-layers",
            true};
  if (name == "state")
    return {name,
            "Context",
            model.graphContext ? "first, current and mean city" : "first and current city",
            fmt::format("context of {}", model.width),
            "rnn-layers",
            true};
  if (name == "successor")
    return {name,          "Scores", "of the near cities", fmt::format("{} scores", model.nearCityCount),
            "near-cities", true};
  if (name != "decoder") return {name, name, {}, {}, "architecture"};
  return {name,
          "Decoder",
          model.decoder == DecoderKind::Pointer ? fmt::format("pointer, {} glimpses", model.glimpses)
                                                : fmt::format("self-attention, {} heads", model.heads),
          fmt::format("{} scores", config.problem.cityCount),
          "decoder",
          true};
}

void addTensors(const Weights& weights, bool isCritic, const Config& config,
                std::vector<NetworkBlock>& blocks) {
  for (const auto& [tensorName, tensor] : weights.getEntries()) {
    const std::string name = isCritic ? kCriticBlockName : getBlockName(tensorName);
    auto block = std::ranges::find(blocks, name, &NetworkBlock::name);
    if (block == blocks.end()) block = blocks.insert(block, describeBlock(name, config));
    block->tensors.push_back({tensorName, tensor.sizes().vec()});
  }
}

}  // namespace

std::int64_t NetworkBlock::countWeights() const {
  std::int64_t count = 0;
  for (const TensorShape& tensor : tensors)
    count += std::reduce(tensor.shape.begin(), tensor.shape.end(), std::int64_t{1}, std::multiplies());
  return count;
}

std::string getBlockName(std::string_view tensorName) {
  // The local view's tensors belong to the block that uses them.
  constexpr std::string_view kLocalPrefix = "local.";
  if (tensorName.starts_with(kLocalPrefix)) {
    tensorName.remove_prefix(kLocalPrefix.size());
    if (!tensorName.starts_with("encoder"))
      return tensorName.starts_with("decoder") || tensorName.starts_with("heading") ? "decoder" : "embedding";
  }
  return std::string(tensorName.substr(0, tensorName.find('.')));
}

std::vector<NetworkBlock> describeNetwork(const Config& config) {
  const std::unique_ptr<Policy> policy =
      makePolicy(config.model, getDeviceReferenceOperations(at::kMeta), /*seed=*/0);
  std::vector<NetworkBlock> blocks;
  addTensors(policy->getWeights(), /*isCritic=*/false, config, blocks);
  if (config.learning.usesCritic())
    addTensors(makeBaseline(*policy, config)->getWeights(), /*isCritic=*/true, config, blocks);
  return blocks;
}

}  // namespace tourlab
