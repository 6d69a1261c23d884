#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>

#include "engine/cpu/tile.h"
#include "engine/index_policy.h"
#include "engine/matrix.h"
#include "kernels/shared/index_layout.h"

namespace prefilter::cpu {

/// The tiles of a matrix, each built only once it pays. Any thread may use it.
class TileIndex {
 public:
  TileIndex(const CheckedMatrix& matrix, const EngineSettings& settings);

  [[nodiscard]] const CommonBins& commonBins() const { return common_; }
  [[nodiscard]] std::size_t size() const { return slots_.size(); }
  [[nodiscard]] RowRange rowsOf(std::size_t tile) const;
  /// Up to this many rows are scored one by one sooner than a tile is scanned.
  [[nodiscard]] std::uint32_t rowsPerTileScan() const;

  /// Counts a batch, and says whether to search it through get(), and not row by row.
  [[nodiscard]] bool pays(std::size_t tile, Demand demand);

  /// The tile, or null if another thread is building it and `wait` is false.
  const Tile* get(std::size_t tile, bool wait);

 private:
  struct Slot {
    explicit Slot(IndexPolicy blank) : policy(blank) {}

    std::mutex deciding;
    IndexPolicy policy;
    bool pays = false;

    std::mutex building;
    std::atomic<bool> ready = false;
    Tile tile;
  };

  const CheckedMatrix& matrix_;
  CommonBins common_;
  std::uint32_t tile_rows_;
  std::deque<Slot> slots_;
};

}  // namespace prefilter::cpu
