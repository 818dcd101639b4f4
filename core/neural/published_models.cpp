#include "core/neural/published_models.h"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include "core/config/parameters.h"
#include "core/config/presets.h"
#include "core/neural/model/policy.h"

namespace tourlab {

using namespace neural;

namespace {

// A tensor that only the architecture has, and whose full name gives the prefix of the others.
constexpr std::string_view kAttentionModelMarker = "W_placeholder";
constexpr std::string_view kPomoMarker = "decoder.Wq_first.weight";

// The tensors under one prefix. Every one must be read, so that a variant with further layers is rejected.
class StateDictionary {
 public:
  static std::optional<StateDictionary> find(const TorchCheckpoint& checkpoint, std::string_view marker) {
    std::optional<StateDictionary> found;
    for (const auto& [name, array] : checkpoint.tensors) {
      // A baseline's copy of the policy has a longer prefix.
      if (name.ends_with(marker) && (!found || name.size() - marker.size() < found->prefix_.size()))
        found = StateDictionary(checkpoint, name.substr(0, name.size() - marker.size()));
    }
    return found;
  }

  bool hasTensor(const std::string& name) const { return checkpoint_->tensors.contains(prefix_ + name); }

  // A length of -1 in `shape` matches any positive length.
  Tensor getTensor(const std::string& name, const std::vector<int64_t>& shape) {
    if (!hasTensor(name)) throw InputError("the tensor {} is missing", prefix_ + name);
    const TensorFile::Array& array = checkpoint_->tensors.at(prefix_ + name);
    if (!std::ranges::equal(array.shape, shape, [](int64_t actual, int64_t expected) {
          return expected < 0 ? actual > 0 : actual == expected;
        })) {
      throw InputError("the tensor {} has the shape ({}); expected ({})", prefix_ + name,
                       fmt::join(array.shape, ", "), fmt::join(shape, ", "));
    }
    readNames_.insert(prefix_ + name);
    return at::tensor(at::ArrayRef(array.values)).view(array.shape).to(at::kDouble);
  }

  int64_t countLayers(std::string_view before, std::string_view after) const {
    int64_t count = 0;
    while (hasTensor(fmt::format("{}{}{}", before, count, after))) ++count;
    return count;
  }

  void checkAllRead() const {
    for (const auto& [name, array] : checkpoint_->tensors) {
      if (name.starts_with(prefix_) && !readNames_.contains(name))
        throw InputError("is a variant with the unknown tensor {}", replaceControlCharacters(name));
    }
  }

 private:
  StateDictionary(const TorchCheckpoint& checkpoint, std::string prefix)
      : checkpoint_(&checkpoint), prefix_(std::move(prefix)) {}

  const TorchCheckpoint* checkpoint_;
  std::string prefix_;
  std::set<std::string> readNames_;
};

// Collects our tensors by name. PyTorch stores a linear layer as [out, in], and we store [in, out].
class Converter {
 public:
  Converter(StateDictionary source, std::string_view preset)
      : source_(std::move(source)), config_(makeConfig({{"preset", std::string(preset)}})) {
    config_.model.inputScaling = InputScaling::UnitSquare;
  }

  void readAttentionModel() {
    ModelConfig& model = config_.model;
    readEmbedding(source_.hasTensor("init_embed.weight") ? "init_embed" : "embedder.init_embed");
    const int64_t width = model.width;
    model.encoderLayers = source_.countLayers("embedder.layers.", ".0.module.W_query");
    model.heads = source_.getTensor("embedder.layers.0.0.module.W_query", {-1, width, -1}).size(0);
    model.normalisation = source_.hasTensor("embedder.layers.0.1.normalizer.running_mean")
                              ? Normalisation::Affine
                              : Normalisation::Instance;
    model.graphContext = model.learnedStart = true;
    for (int64_t layer = 0; layer < model.encoderLayers; ++layer) {
      const std::string from = fmt::format("embedder.layers.{}.", layer);
      const std::string to = fmt::format("encoder{}.", layer + 1);
      const auto readHeads = [&](const char* name) {
        return source_
            .getTensor(fmt::format("{}0.module.{}", from, name), {model.heads, width, width / model.heads})
            .transpose(0, 1)
            .flatten(1);
      };
      tensors_[to + "queries.weight"] = readHeads("W_query");
      tensors_[to + "keys_and_values.weight"] = at::cat({readHeads("W_key"), readHeads("W_val")}, 1);
      tensors_[to + "join.weight"] =
          source_.getTensor(from + "0.module.W_out", {model.heads, width / model.heads, width}).flatten(0, 1);
      tensors_[to + "join.bias"] = at::zeros({width});
      readNormalisation(from + "1.normalizer", to + "attention_norm");
      readFeedForward(from + "2.module.0", from + "2.module.2", to);
      readNormalisation(from + "3.normalizer", to + "feed_forward_norm");
    }
    const Tensor stepContext = readMatrix("project_step_context", 2 * width, width);
    tensors_["state.first.weight"] = stepContext.narrow(0, 0, width);
    tensors_["state.current.weight"] = stepContext.narrow(0, width, width);
    tensors_["state.placeholder"] = source_.getTensor("W_placeholder", {2 * width}).matmul(stepContext);
    tensors_["state.graph.weight"] = readMatrix("project_fixed_context", width, width);
    const Tensor projections = readMatrix("project_node_embeddings", width, 3 * width);
    tensors_["decoder.keys_and_values.weight"] = projections.narrow(1, 0, 2 * width);
    tensors_["decoder.keys_and_values.bias"] = at::zeros({2 * width});
    tensors_["decoder.target.weight"] = projections.narrow(1, 2 * width, width);
    tensors_["decoder.join.weight"] = readMatrix("project_out", width, width);
  }

  void readPomo(int64_t headCount) {
    ModelConfig& model = config_.model;
    readEmbedding("encoder.embedding");
    const int64_t width = model.width;
    model.encoderLayers = source_.countLayers("encoder.layers.", ".Wq.weight");
    model.heads = headCount;
    model.normalisation = Normalisation::Instance;
    const auto readKeysAndValues = [&](const std::string& from) {
      return at::cat({readMatrix(from + "Wk", width, width), readMatrix(from + "Wv", width, width)}, 1);
    };
    for (int64_t layer = 0; layer < model.encoderLayers; ++layer) {
      const std::string from = fmt::format("encoder.layers.{}.", layer);
      const std::string to = fmt::format("encoder{}.", layer + 1);
      tensors_[to + "queries.weight"] = readMatrix(from + "Wq", width, width);
      tensors_[to + "keys_and_values.weight"] = readKeysAndValues(from);
      readLinear(from + "multi_head_combine", to + "join", width, width);
      readNormalisation(from + "addAndNormalization1.norm", to + "attention_norm");
      readFeedForward(from + "feedForward.W1", from + "feedForward.W2", to);
      readNormalisation(from + "addAndNormalization2.norm", to + "feed_forward_norm");
    }
    tensors_["state.first.weight"] = readMatrix("decoder.Wq_first", width, width);
    tensors_["state.current.weight"] = readMatrix("decoder.Wq_last", width, width);
    tensors_["decoder.keys_and_values.weight"] = readKeysAndValues("decoder.");
    tensors_["decoder.keys_and_values.bias"] = at::zeros({2 * width});
    tensors_["decoder.target.weight"] = at::eye(width);
    readLinear("decoder.multi_head_combine", "decoder.join", width, width);
    model.decoderBias = true;
  }

  Model makeModel(const ImportOptions& options) {
    source_.checkAllRead();
    config_.model.scoreClip = options.scoreClip;
    config_.problem.cityCount = options.cityCount.value_or(100);
    // The authors' rate; that of the preset is for training from random weights.
    config_.learning.learningRate = 1e-4;
    checkConfig(config_);
    TensorFile file = Model::makeUntrained(config_).save();
    for (const auto& [name, tensor] : tensors_) {
      const Tensor values = tensor.to(at::kFloat).contiguous();
      file.tensors.at(kPolicyPrefix + name) = {
          values.sizes().vec(),
          {values.const_data_ptr<float>(), values.const_data_ptr<float>() + values.numel()}};
    }
    TORCH_CHECK(file.tensors.size() == tensors_.size(), "the conversion must set every tensor");
    file.source = "after conversion";
    return Model(file);
  }

 private:
  Tensor readMatrix(const std::string& name, int64_t in, int64_t out) {
    return source_.getTensor(name + ".weight", {out, in}).t();
  }

  void readLinear(const std::string& from, const std::string& to, int64_t in, int64_t out) {
    tensors_[to + ".weight"] = readMatrix(from, in, out);
    tensors_[to + ".bias"] = source_.getTensor(from + ".bias", {out});
  }

  // The authors' input is p in 0..1, and ours is c = 2p - 1.
  void readEmbedding(const std::string& from) {
    const Tensor weight = readMatrix(from, 2, -1);
    config_.model.width = weight.size(1);
    tensors_["embedding.weight"] = weight / 2;
    tensors_["embedding.bias"] = source_.getTensor(from + ".bias", {weight.size(1)}) + weight.sum(0) / 2;
  }

  void readFeedForward(const std::string& expand, const std::string& reduce, const std::string& to) {
    ModelConfig& model = config_.model;
    if (model.feedForward == 0) model.feedForward = readMatrix(expand, model.width, -1).size(1);
    readLinear(expand, to + "feed_forward.expand", model.width, model.feedForward);
    readLinear(reduce, to + "feed_forward.reduce", model.feedForward, model.width);
  }

  // Batch norm's stored statistics are folded into the gain and the bias.
  void readNormalisation(const std::string& from, const std::string& to) {
    constexpr double kBatchNormEpsilon = 1e-5;
    const auto readVector = [&](const char* name) {
      return source_.getTensor(from + name, {config_.model.width});
    };
    Tensor gain = readVector(".weight");
    Tensor bias = readVector(".bias");
    if (config_.model.normalisation == Normalisation::Affine) {
      gain = gain * (readVector(".running_var") + kBatchNormEpsilon).rsqrt();
      bias = bias - gain * readVector(".running_mean");
    }
    tensors_[to + ".gain"] = gain;
    tensors_[to + ".bias"] = bias;
  }

  StateDictionary source_;
  Config config_;
  std::map<std::string, Tensor> tensors_;
};

InputError makeUnknownArchitectureError(const TorchCheckpoint& checkpoint) {
  std::string cause = "has an unknown architecture";
  if (StateDictionary::find(checkpoint, "Wqkv.bias")) {
    cause = "is an RL4CO model, whose encoder has query biases that TourLab's lacks";
  } else if (checkpoint.tensors.empty() && !checkpoint.skippedTypes.empty()) {
    cause = fmt::format(
        "has no state dictionary of float32 tensors, only objects such as {}, which are never loaded",
        quoteForMessage(*checkpoint.skippedTypes.begin()));
  }
  return InputError(
      "{}; supported are the TSP checkpoints of the attention model (Kool et al. 2019) and of POMO (Kwon et "
      "al. 2020), from their authors' code",
      cause);
}

}  // namespace

bool lacksHeadCount(const TorchCheckpoint& checkpoint) {
  return StateDictionary::find(checkpoint, kPomoMarker).has_value();
}

ImportedModel convertPublishedModel(const TorchCheckpoint& checkpoint, const ImportOptions& options) {
  const at::NoGradGuard noGradient;
  const bool isPomo = lacksHeadCount(checkpoint);
  const std::optional<StateDictionary> source =
      StateDictionary::find(checkpoint, isPomo ? kPomoMarker : kAttentionModelMarker);
  if (!source || (!isPomo && !source->hasTensor("project_step_context.weight")))
    throw makeUnknownArchitectureError(checkpoint);
  Converter converter(*source, isPomo ? "pomo" : "attention-model");
  if (isPomo) {
    converter.readPomo(options.headCount.value_or(8));
  } else {
    converter.readAttentionModel();
  }
  const Model model = converter.makeModel(options);
  const ModelConfig& config = model.getConfig().model;
  if (options.headCount.value_or(config.heads) != config.heads)
    throw InputError("heads: the checkpoint has {}, not {}", config.heads, *options.headCount);
  return {
      fmt::format("{}: width {}, {} encoder layers, {} heads{}", isPomo ? "POMO" : "attention model",
                  config.width, config.encoderLayers, config.heads,
                  isPomo && !options.headCount ? " (the authors' default; the file does not record it)" : ""),
      model};
}

}  // namespace tourlab
