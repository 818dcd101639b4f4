#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include "core/config/config.h"
#include "core/problem/instance.h"

namespace tourlab {

/// One tour that a training step learned from.
struct RecordedTour {
  Instance instance;
  /// The sampled tour, or the expert's. For a step encoder's state, it is the destination, the current city
  /// and then the expert's path.
  Tour tour;
  double length = 0;
  /// The length that the baseline expected, and the normalised advantage that weighted the tour's
  /// log-probability (for `td-critic`, its mean over the steps). Both are absent in imitation. The preference
  /// loss has neither, so they are the instance's mean length and the difference from it.
  std::optional<double> baseline = {};
  std::optional<double> advantage = {};
  /// In imitation, the length of the policy's own tour, which the expert improved.
  std::optional<double> policyLength = {};
  /// The probabilities of the edges from `tour[firstEdge]` on, before and after the weights changed.
  int firstEdge = 0;
  std::vector<float> probabilitiesBefore = {};
  std::vector<float> probabilitiesAfter = {};
};

/// Euclidean norms over all trainable tensors of a NetworkBlock.
struct BlockNorms {
  double weights = 0;
  double gradient = 0;  ///< before clipping
  double update = 0;
};

/// What one training step did. Recording it changes nothing in the run.
struct UpdateRecord {
  static constexpr int kMaxTourCount = 6;

  std::int64_t step = 0;
  Config config = {};
  bool isImitation = false;
  double actorLoss = 0;
  double criticLoss = 0;
  double entropy = 0;  ///< the mean of one action, in nats
  /// Advantages are shifted and divided by these.
  double advantageMean = 0;
  double advantageStd = 1;
  /// The first of the batch. It is empty for a step that a GPU replays as a graph.
  std::vector<RecordedTour> tours = {};
  /// The expected and the actual length of the batch's first 512 tours; empty in imitation.
  std::vector<std::pair<float, float>> outcomes = {};
  std::map<std::string, BlockNorms> blockNorms = {};
  double recordingSeconds = 0;  ///< the time that recording added to the step
};

}  // namespace tourlab
