#include "core/neural/model/embedding.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>

#include <array>

namespace tourlab::neural {

Dropout drawDropout(const ModelConfig& config, int64_t instanceCount, int64_t cityCount, Random random) {
  const double rate = config.dropout;
  if (!config.usesDropout() || rate == 0) return {};
  const Tensor mask = at::empty({instanceCount, cityCount, config.width});
  const auto threshold = static_cast<std::uint64_t>(rate * 0x10000);
  const auto keptScale = static_cast<float>(1 / (1 - rate));
  auto* values = mask.data_ptr<float>();
  const int64_t count = mask.numel();
  std::uint64_t bits = 0;
  for (int64_t i = 0; i < count; ++i, bits >>= 16) {
    if (i % 4 == 0) bits = random.nextBits();
    values[i] = keptScale * static_cast<float>((bits & 0xffff) >= threshold);
  }
  return {mask};
}

const EmbeddingType& getEmbeddingType(EmbeddingKind kind) {
  static constexpr std::array kTypes{
#define TOURLAB_EMBEDDING(name, ...) &k##name##Embedding,
#include "core/config/embeddings.def"
#undef TOURLAB_EMBEDDING
  };
  return *kTypes[static_cast<std::size_t>(kind)];
}

Features makeAffineFeatures(const Tensor& inputs, const Tensor& weight, const Tensor& bias) {
  return {at::constant_pad_nd(inputs, {0, 1}, 1), at::cat({weight, bias.unsqueeze(0)})};
}

}  // namespace tourlab::neural
