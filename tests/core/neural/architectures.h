#pragma once

#include <algorithm>

#include "tests/support/fixtures.h"

namespace tourlab::testing {

/// Returns small encoder-decoder configs that together use every registered embedding, and every context
/// encoder, decoder and baseline. `changes` applies to each.
inline std::vector<Config> listTestArchitectures(const Settings& changes = {}) {
  std::vector<Settings> variants{
      {},
      {{"embedding", "deep-conv"}, {"glimpses", "2"}, {"rnn-layers", "2"}, {"baseline", "td-critic"}},
      {{"kernel-size", "3"},
       {"rnn-layers", "0"},
       {"glimpses", "1"},
       {"distance-prior", "true"},
       {"local-view", "true"},
       {"baseline", "moving-average"}},
      {{"preset", "thesis-self-attention"}, {"embedding", "residual-conv"}, {"rollouts", "2"}},
      {{"preset", "attention-model"}, {"challenge-steps", "2"}},
      {{"preset", "fast"}, {"encoder-layers", "1"}, {"taught-share", "0.5"}, {"least-cities", "6"}},
      {{"preset", "pomo"}, {"encoder-layers", "2"}, {"heads", "2"}, {"distance-prior", "true"}},
  };
  for (const EmbeddingInfo& embedding : kEmbeddingInfos) {
    const auto usesEmbedding = [&](const Settings& settings) {
      return getEmbeddingInfo(makeConfig(settings).model.embedding).key == embedding.key;
    };
    if (std::ranges::none_of(variants, usesEmbedding))
      variants.push_back({{"embedding", std::string(embedding.key)}});
  }
  std::vector<Config> configs;
  for (Settings& settings : variants) {
    settings.insert(settings.end(), changes.begin(), changes.end());
    configs.push_back(makeTinyConfig(settings));
  }
  return configs;
}

inline Config makeTinyStepEncoderConfig(const Settings& changes = {}) {
  Settings settings{{"preset", "step-encoder"}, {"heads", "2"}, {"step-layers", "2"}, {"label-cities", "0"}};
  settings.insert(settings.end(), changes.begin(), changes.end());
  return makeTinyConfig(settings);
}

/// Returns `listTestArchitectures`, and step encoders that learn by imitation and with each critic.
inline std::vector<Config> listAllTestArchitectures(const Settings& changes = {}) {
  std::vector<Config> configs = listTestArchitectures(changes);
  for (Settings settings :
       {Settings{{"taught-share", "0.5"}},
        Settings{{"taught-share", "0"}, {"baseline", "td-critic"}, {"score-clip", "10"}}}) {
    settings.insert(settings.end(), changes.begin(), changes.end());
    configs.push_back(makeTinyStepEncoderConfig(settings));
  }
  return configs;
}

}  // namespace tourlab::testing
