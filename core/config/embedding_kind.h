#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tourlab {

enum class EmbeddingKind : std::uint8_t {
#define TOURLAB_EMBEDDING(name, ...) name,
#include "core/config/embeddings.def"
#undef TOURLAB_EMBEDDING
};

/// What the parameter table needs to know about an embedding.
struct EmbeddingInfo {
  std::string_view key;         ///< the value of the parameter `embedding`
  bool usesKernelSize = false;  ///< whether `kernel-size` applies
  bool usesDropout = false;     ///< whether `dropout` applies
};

/// Indexed by EmbeddingKind.
inline constexpr std::array kEmbeddingInfos{
#define TOURLAB_EMBEDDING(name, ...) EmbeddingInfo{__VA_ARGS__},
#include "core/config/embeddings.def"  // NOLINT(readability-duplicate-include)
#undef TOURLAB_EMBEDDING
};

constexpr const EmbeddingInfo& getEmbeddingInfo(EmbeddingKind kind) {
  return kEmbeddingInfos[static_cast<std::size_t>(kind)];
}

}  // namespace tourlab
