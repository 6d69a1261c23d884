#include "engine/cpu/tile_index.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "engine/common_bins.h"

namespace prefilter::cpu {
namespace {

// Measured against scoring all of a tile's rows one by one.
constexpr std::uint32_t kTileScansPerRowScan = 16;
constexpr std::uint64_t kRowScansPerBuilding = 16;

}  // namespace

TileIndex::TileIndex(const CheckedMatrix& matrix, const EngineSettings& settings)
    : matrix_(matrix),
      common_(findCommonBins(matrix)),
      tile_rows_(std::min(settings.max_tile_rows, Tile::kMaxRows)) {
  for (std::size_t tile = 0; tile < divideRoundingUp(matrix.rowCount(), tile_rows_); ++tile) {
    const RowRange rows = rowsOf(tile);
    const IndexCosts costs{.to_build = kRowScansPerBuilding * (rows.end - rows.begin),
                           .per_query = rowsPerTileScan()};
    slots_.emplace_back(IndexPolicy(costs, settings.indexing));
  }
}

RowRange TileIndex::rowsOf(std::size_t tile) const {
  const auto begin = static_cast<std::uint32_t>(tile * tile_rows_);
  return {begin, begin + std::min(tile_rows_, matrix_.rowCount() - begin)};
}

std::uint32_t TileIndex::rowsPerTileScan() const { return tile_rows_ / kTileScansPerRowScan; }

bool TileIndex::pays(std::size_t tile, Demand demand) {
  Slot& slot = slots_[tile];
  const std::scoped_lock lock(slot.deciding);
  slot.pays = slot.pays || slot.policy.favoursIndex(demand);
  return slot.pays;
}

const Tile* TileIndex::get(std::size_t tile, bool wait) {
  Slot& slot = slots_[tile];
  if (!slot.ready) {
    std::unique_lock lock(slot.building, std::try_to_lock);
    if (!lock && !wait) return nullptr;
    if (!lock) lock.lock();
    if (!slot.ready) slot.tile = buildTile(matrix_, common_, rowsOf(tile));
    slot.ready = true;
  }
  return &slot.tile;
}

}  // namespace prefilter::cpu
