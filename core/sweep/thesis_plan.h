#pragma once

#include "core/sweep/schedule.h"

/// Chapter 4 of the thesis. For each number of cities and each decoder it tries the batch sizes, then ε, then
/// the LSTM layers (with and without glimpses, for the pointer), and then self-attention's heads. Each stage
/// tries every embedding, and selects the value with the lowest mean validation gap.
namespace tourlab {

using Values = std::span<const std::string_view>;

inline constexpr auto kThesisKeys = std::to_array<std::string_view>(
    {"cities", "preset", "embedding", "batch-size", "epsilon", "rnn-layers", "glimpses", "heads"});

inline constexpr auto kThesisEmbeddings =
    std::to_array<std::string_view>({"linear", "conv", "deep-conv", "residual-conv"});
inline constexpr auto kThesisBatchSizes = std::to_array<std::string_view>({"64", "128", "256"});
inline constexpr auto kThesisEpsilons = std::to_array<std::string_view>({"0", "0.1", "0.3"});
inline constexpr auto kThesisLayers = std::to_array<std::string_view>({"1", "2"});
inline constexpr auto kThesisGlimpses = std::to_array<std::string_view>({"0", "3"});
inline constexpr auto kThesisHeads = std::to_array<std::string_view>({"1", "2", "4"});

/// The parameters that the study varies, except the embedding, with their initial values.
struct ThesisSetting {
  std::string_view cities;
  bool isPointer = true;
  std::string_view batchSize = "128";
  std::string_view epsilon = "0";
  std::string_view layers = "1";
  std::string_view glimpses = "0";
  std::string_view heads = "1";

  using Member = std::string_view ThesisSetting::*;
  ThesisSetting copyWith(Member member, std::string_view value) const {
    ThesisSetting changed = *this;
    changed.*member = value;
    return changed;
  }
  /// One value for each of `kThesisKeys`.
  std::vector<std::string> makePointValues(std::string_view embedding) const;
};

/// One decoder at one number of cities: the setting after each completed selection.
struct ThesisSelections {
  ThesisSetting initialSetting;
  std::optional<ThesisSetting> afterBatchSize = {};
  std::optional<ThesisSetting> afterEpsilon = {};
  std::optional<ThesisSetting> afterLayers = {};   ///< with no glimpses, or one head
  std::optional<ThesisSetting> withGlimpses = {};  ///< the pointer's best layers with three glimpses
};

/// The name of the measurement that holds a run's test length under ε-greedy decoding.
inline std::string makeEpsilonMeasurementName(std::string_view epsilon) {
  return "test_length_epsilon_" + std::string(epsilon);
}

/// Fills in the schedule's keys and stages, and returns the selections: pointer and self-attention for each
/// size. Their string views point into the schedule's spec.
std::vector<ThesisSelections> planThesisStudy(SweepSchedule& schedule);

}  // namespace tourlab
