#pragma once

#include "core/kernels/cuda/tiles.h"

// Persistent kernels that take rollouts from their start cities to complete tours. `neural::DecoderTables`
// describes their arguments.

namespace tourlab::kernels::cuda {

struct Rollouts {
  std::int32_t* order =
      nullptr;  ///< [instanceCount, rolloutCount, cityCount], as in UnvisitedSet; updated in place
  int instanceCount = 0;
  int rolloutCount = 0;
  int cityCount = 0;
  bool isStochastic = false;  ///< false: the city with the highest score
  float clip = 0;
  float temperature = 0;
  /// [instanceCount, cityCount - 1, rolloutCount, drawCount]: the uniform number that samples an action, and
  /// then a column that replaces the action unless it is negative.
  const float* draws = nullptr;
  int drawCount = 0;  ///< 0, 1 or 2
};

/// One LSTM layer and an additive pointer. The width must satisfy `supportsLstmWidth`.
struct PointerDecoder {
  int width = 0;
  const float* cityGates = nullptr;
  const float* recurrent = nullptr;
  const float* queryWeight = nullptr;
  const float* keys = nullptr;
  const float* v = nullptr;
  int glimpseCount = 0;
  const float* cityQueries = nullptr;
  bool isResidual = false;
};

/// Multi-head attention from the tour's endpoints, and dot-product scores. The head width must satisfy
/// `supportsHeadWidth`. The members from `ownOffsets` on are optional.
struct AttentionDecoder {
  int headCount = 0;
  const float* firstRows = nullptr;
  const float* currentRows = nullptr;
  TiledMatrices keysAndValues;
  TiledMatrices targets;
  bool isResidual = false;
  const float* coordinates = nullptr;
  float distanceScale = 0;

  const float* ownOffsets = nullptr;
  TiledMatrices expandWeight;
  const float* expandBias = nullptr;
  TiledMatrices reduceWeight;
  const float* reduceBias = nullptr;
  const float* headSlopes = nullptr;
  const float* scoreSlope = nullptr;
  float distanceOffset = 0;
  const float* directionWeight = nullptr;
  float directionSoftening = 0;
};

/// Both return false, and do nothing, if there are too many cities for the device's shared memory.
bool tryRollOut(Stream stream, const PointerDecoder& decoder, const Rollouts& rollouts);
bool tryRollOut(Stream stream, const AttentionDecoder& decoder, const Rollouts& rollouts);

}  // namespace tourlab::kernels::cuda
