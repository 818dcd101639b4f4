#pragma once

#include "core/kernels/cuda/views.h"

namespace tourlab::kernels::cuda {

inline constexpr int kTileSize = 16;

/// A batch of matrices and their transposes, as zero-padded 16 × 16 tiles in the tensor cores' register
/// layout.
struct TiledMatrices {
  Operands operands = Operands::Float32;
  int batchSize = 0;
  int rowCount = 0;
  int columnCount = 0;
  float* storage = nullptr;

  constexpr int getRowTileCount() const { return divideUp(rowCount, kTileSize); }
  constexpr int getColumnTileCount() const { return divideUp(columnCount, kTileSize); }
  constexpr int64_t getTileCount() const {
    return int64_t{batchSize} * getRowTileCount() * getColumnTileCount();
  }
  /// Returns the length of `storage`.
  constexpr int64_t countFloats() const {
    return getTileCount() * kTileSize * kTileSize * (operands == Operands::Float32 ? 2 : 1);
  }
};

/// Fills `tiled.storage`. `columnCount` must be a multiple of kTileSize.
void convertToTiles(Stream stream, const float* matrices, const TiledMatrices& tiled);

}  // namespace tourlab::kernels::cuda
