#include "engine/gpu/segment_plan.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "kernels/search/segment.h"

namespace prefilter::gpu {
namespace {

// Keeps a segment's directory within 32-bit positions, however short its rows are.
constexpr std::uint32_t kMaxTilesPerSegment = 64;
// Smaller tiles save little, since each has a directory of all bins.
constexpr std::uint32_t kLeastTileRows = 1024;

/// As many whole tiles from `begin` on as the limits allow.
RowRange nextSegment(const RowSource& source, std::uint32_t begin, SegmentLimits limits) {
  const auto withOneMoreTile = [&](RowRange rows) {
    return RowRange{rows.begin,
                    rows.end + std::min(limits.tile_rows, source.shape().rowCount() - rows.end)};
  };
  RowRange rows = withOneMoreTile({begin, begin});
  for (std::uint32_t tiles = 1; tiles < kMaxTilesPerSegment; ++tiles) {
    if (source.ionCount(withOneMoreTile(rows)) > limits.ions) break;
    rows = withOneMoreTile(rows);
  }
  return rows;
}

/// The worst case: as many lists as there can be, and each ends in a group that is all but empty.
std::size_t workingBytes(const RowSource& source, std::size_t rows, std::size_t ions,
                         std::uint32_t tile_rows) {
  const std::size_t tiles = divideRoundingUp(rows, tile_rows);
  const std::size_t words =
      tiles * divideRoundingUp(source.shape().binCount(), DirectoryWord::kBins);
  const std::size_t lists = std::min(ions, tiles * source.shape().binCount());
  const std::size_t index = words * sizeof(DirectoryWord) + (lists + 1) * sizeof(std::uint32_t) +
                            (lists + ions / PostingGroup::kSize) * sizeof(PostingGroup) +
                            rows * (sizeof(RowSummary) + sizeof(std::uint32_t)) +
                            tiles * sizeof(TileBounds);
  const std::size_t unindexed = source.scratchBytes(rows, ions) + rows * sizeof(std::uint32_t);
  const std::size_t scratch =
      source.scratchBytes(rows, ions) + std::max(words + 1, lists) * sizeof(std::uint32_t);
  // Scratch buffers grow by half. Another half covers the little that the prefix sums take.
  return std::max(index, unindexed) + 2 * scratch;
}

SegmentPlan cut(const RowSource& source, SegmentLimits limits) {
  SegmentPlan plan;
  plan.tile_rows = limits.tile_rows;
  std::size_t most_rows = 0;
  std::size_t most_ions = 0;
  for (std::uint32_t row = 0; row < source.shape().rowCount(); row = plan.segments.back().end) {
    const RowRange rows = plan.segments.emplace_back(nextSegment(source, row, limits));
    most_rows = std::max<std::size_t>(most_rows, rows.end - rows.begin);
    most_ions = std::max(most_ions, source.ionCount(rows));
  }
  plan.working_bytes = workingBytes(source, most_rows, most_ions, limits.tile_rows);
  return plan;
}

}  // namespace

std::size_t leastWorkingBytes(const RowSource& source, SegmentLimits wanted) {
  return cut(source, {std::min(wanted.tile_rows, kLeastTileRows), 0}).working_bytes;
}

SegmentPlan planSegments(const RowSource& source, SegmentLimits wanted, std::size_t working_bytes) {
  SegmentPlan plan = cut(source, wanted);
  while (plan.working_bytes > working_bytes) {
    // Large tiles matter more to the search than large segments do.
    if (wanted.ions > 0) {
      wanted.ions /= 2;
    } else {
      wanted.tile_rows = roundUp(wanted.tile_rows / 2, kLeastTileRows);
    }
    plan = cut(source, wanted);
  }
  return plan;
}

}  // namespace prefilter::gpu
