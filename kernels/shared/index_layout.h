// What the inverted indexes of the `cpu` and the `gpu` engine have in common.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "base/arithmetic.h"
#include "base/host_device.h"
#include "kernels/shared/row_score.h"

namespace prefilter {

/// Says which of 32 consecutive bins have a posting list in a tile, and which lists those are.
/// Most bins have none, so this is far smaller than an offset per bin at any tolerance.
struct alignas(8) DirectoryWord {
  static constexpr std::uint32_t kBins = 32;

  std::uint32_t occupied;
  std::uint32_t first_list;

  PREFILTER_HOST_DEVICE static constexpr std::uint32_t bitOf(std::uint32_t bin) {
    return 1U << (bin % kBins);
  }

  [[nodiscard]] PREFILTER_HOST_DEVICE bool has(std::uint32_t bin) const {
    return (occupied & bitOf(bin)) != 0;
  }

  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t listCount() const { return count(occupied); }

  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t listOf(std::uint32_t bin) const {
    return first_list + count(occupied & (bitOf(bin) - 1));
  }

 private:
  PREFILTER_HOST_DEVICE static std::uint32_t count(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    return static_cast<std::uint32_t>(__popc(bits));
#else
    return static_cast<std::uint32_t>(std::popcount(bits));
#endif
  }
};

/// A few bins occur in a large fraction of all rows: after trypsin, the y1 ions of K and R make
/// half of all matches. The index leaves them out. A row notes which of them it has, and they are
/// added only for the few rows whose partial sum comes within their weight of the n-th best hit.
struct CommonBins {
  static constexpr unsigned kCapacity = 4;
  static constexpr unsigned kSubsets = 1U << kCapacity;
  static constexpr std::uint32_t kUnused = std::numeric_limits<std::uint32_t>::max();

  std::array<std::uint32_t, kCapacity> bins{kUnused, kUnused, kUnused, kUnused};

  /// The subset that holds just `bin`, or 0 if it is not common.
  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t subsetOf(std::uint32_t bin) const {
    std::uint32_t subset = 0;
    for (unsigned i = 0; i < kCapacity; ++i) subset |= bins[i] == bin ? 1U << i : 0;
    return subset;
  }
};

/// What the index keeps per row.
struct alignas(4) RowSummary {
  std::uint16_t length;
  std::uint16_t common_subset;
};

/// The extremes over a tile's rows, which bound their scores.
struct TileBounds {
  std::uint32_t shortest_row = kMaxRowLength;
  std::uint32_t largest_scale = 1;
  /// Bit s is set if some row has exactly the subset s of the common bins.
  std::uint32_t common_subsets = 0;
};

/// Turns the partial sums of one query, which lack the common bins, into exact scores.
struct PartialSumScorer {
  std::array<std::uint32_t, CommonBins::kSubsets> subset_sums;
  std::uint32_t cost_per_bin;

  [[nodiscard]] PREFILTER_HOST_DEVICE HitKey key(std::uint32_t row, std::uint32_t partial_sum,
                                                 RowSummary summary, std::uint32_t scale) const {
    return scoreRow(row, partial_sum + subset_sums[summary.common_subset], scale, summary.length,
                    cost_per_bin);
  }

  /// No row of the tile with a smaller partial sum than this can beat `threshold`.
  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t leastUsefulSum(HitKey threshold,
                                                                   const TileBounds& tile) const {
    std::uint32_t largest_common_sum = 0;
    for (unsigned subset = 1; (tile.common_subsets >> subset) != 0; ++subset) {
      if ((tile.common_subsets >> subset & 1) != 0) {
        largest_common_sum = std::max(largest_common_sum, subset_sums[subset]);
      }
    }
    const std::int64_t needed_gain =
        hitOf(threshold).score + std::int64_t{cost_per_bin} * tile.shortest_row;
    const std::uint32_t needed_sum =
        needed_gain <= 0
            ? 1
            : divideRoundingUp(static_cast<std::uint32_t>(needed_gain), tile.largest_scale);
    return needed_sum - std::min(needed_sum, largest_common_sum);
  }
};

}  // namespace prefilter
