#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/config/config.h"

namespace tourlab {

enum class DecodeMode : std::uint8_t {
  Greedy,         ///< one tour from the first city, always to the most probable next city
  EpsilonGreedy,  ///< greedy, but with probability ε to a random unvisited city
  Sample,         ///< the shortest of several tours drawn from the policy, from the first city
  Multistart,     ///< the shortest of the greedy tours from every city
  Beam,           ///< the shortest of the tours that beam search finds, from the first city
  Reconstruct,    ///< the greedy tour, improved by decoding its segments again
};
inline constexpr auto kDecodeModeNames = std::to_array<std::string_view>(
    {"greedy", "epsilon-greedy", "sample", "multistart", "beam", "reconstruct"});

struct DecodeOptions {
  DecodeMode mode = DecodeMode::Greedy;
  double epsilon = 0.1;
  int samples = 128;
  double temperature = 1;
  int beamWidth = 16;
  int iterationCount = 100;  ///< of reconstruction
  std::uint64_t seed = 1;
  bool augment = false;  ///< repeats the decoding on the square's eight symmetries
  Device device = Device::Cpu;
  /// Moves the first city along the list of cities, by this fraction of its length.
  double startShift = 0;

  /// Formats the mode and the options that apply to it, as a label for results.
  std::string formatLabel() const;
};

}  // namespace tourlab
