#include "core/kernels/cuda/tiles.cuh"

namespace tourlab::kernels::cuda {
namespace {

template <class Tile>
__global__ void tileKernel(const float* __restrict__ matrices, TiledMatrices tiled) {
  const int index = getWarpInGrid();
  if (index >= tiled.getTileCount()) return;
  const int columnTile = index % tiled.getColumnTileCount();
  const int rowTile = index / tiled.getColumnTileCount() % tiled.getRowTileCount();
  const int matrix = index / tiled.getColumnTileCount() / tiled.getRowTileCount();
  const Tile tile = roundTile<Tile>(makeTile([&](int i) {
    const int row = rowTile * kTileSize + getTileRow(i);
    if (row >= tiled.rowCount) return float2{};
    return loadPair(matrices + (int64_t{matrix} * tiled.rowCount + row) * tiled.columnCount +
                    columnTile * kTileSize + getTileColumn(i));
  }));
  const TileView<Tile> view(tiled, matrix);
  view.getTile(rowTile, columnTile) = tile;
  view.getTransposedTile(rowTile, columnTile) = transposeTile(tile);
}

}  // namespace

void convertToTiles(Stream stream, const float* matrices, const TiledMatrices& tiled) {
  dispatchTileType(tiled.operands, [&](auto tile) {
    launch(stream, tileKernel<decltype(tile)>, makeWarpLaunch(tiled.getTileCount()), matrices, tiled);
  });
}

}  // namespace tourlab::kernels::cuda
