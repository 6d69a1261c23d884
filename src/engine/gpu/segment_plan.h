#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/gpu/row_source.h"

namespace prefilter::gpu {

struct SegmentLimits {
  std::uint32_t tile_rows;
  /// A segment has at least one tile, and more while they stay within this many ions.
  std::size_t ions;
};

/// How the inverted index is cut up.
struct SegmentPlan {
  std::uint32_t tile_rows = 0;
  /// Ascending, and without gaps.
  std::vector<RowRange> segments;
  /// Enough to make any one segment and hold it, with or without an index.
  std::size_t working_bytes = 0;
};

/// The working bytes of the smallest segments that planSegments() will go down to.
std::size_t leastWorkingBytes(const RowSource& source, SegmentLimits wanted);

/// Keeps as near to `wanted` as `working_bytes` allow, which must be at least the least.
SegmentPlan planSegments(const RowSource& source, SegmentLimits wanted, std::size_t working_bytes);

}  // namespace prefilter::gpu
