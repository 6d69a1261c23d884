// The inverted index as the kernels see it. Rows are cut into tiles, whose sums fit a block's
// shared memory, and consecutive tiles form a segment, which fits the L2 cache.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/host_device.h"
#include "kernels/shared/index_layout.h"
#include "prefilter/search.h"

namespace prefilter::gpu {

/// A row of a tile, in the form that the search needs: two rows share a 32-bit word of sums, and
/// a posting is that word's byte offset, with the row's half of it in the lowest bit.
using Posting = std::uint16_t;

PREFILTER_HOST_DEVICE constexpr Posting postingOf(std::uint32_t row_in_tile) {
  return static_cast<Posting>(row_in_tile / 2 * 4 + row_in_tile % 2);
}

/// What one thread loads at once. A list is padded to whole groups with postings of spare rows,
/// which lie past the tile's last and are never read, so that the search needs no test per posting.
struct alignas(16) PostingGroup {
  static constexpr std::uint32_t kSize = 8;
  std::array<Posting, kSize> postings;
};

/// One word in each of the 32 banks, so that padding collides no more often than real postings.
inline constexpr std::uint32_t kSpareRows = 64;
inline constexpr std::uint32_t kMaxTileRows = 32'768 - kSpareRows;

struct Segment {
  RowRange rows;
  std::uint32_t tile_rows = 0;
  std::uint32_t directory_words = 0;
  /// `directory_words` for each tile.
  DirectoryWord* directory = nullptr;
  /// List i is `groups[list_starts[i]]` up to `groups[list_starts[i + 1]]`.
  std::uint32_t* list_starts = nullptr;
  PostingGroup* groups = nullptr;
  /// One per row, counted from the segment's first.
  RowSummary* summaries = nullptr;
  /// The same, or null if every scale is 1.
  const std::uint32_t* scales = nullptr;
  /// One per tile.
  TileBounds* bounds = nullptr;

  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t rowCount() const {
    return rows.end - rows.begin;
  }
  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t tileCount() const {
    return divideRoundingUp(rowCount(), tile_rows);
  }
  [[nodiscard]] PREFILTER_HOST_DEVICE RowRange rowsOf(std::uint32_t tile) const {
    const std::uint32_t begin = rows.begin + tile * tile_rows;
    return {begin, begin + std::min(tile_rows, rows.end - begin)};
  }
  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t wordOf(std::uint32_t tile,
                                                           std::uint32_t bin) const {
    return tile * directory_words + bin / DirectoryWord::kBins;
  }
  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t scaleOf(std::uint32_t row_in_segment) const {
    return scales == nullptr ? 1 : scales[row_in_segment];
  }
};

}  // namespace prefilter::gpu
