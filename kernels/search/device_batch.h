#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "kernels/shared/index_layout.h"
#include "kernels/shared/row_score.h"

namespace prefilter::gpu {

/// How far one query's top-n has come. It lives in GPU memory between launches and starts as zeros.
struct TopState {
  /// A key at or below this is not among the best.
  HitKey threshold;
  /// The keys collected so far.
  std::uint32_t count;
};

/// Up to this many keys are sorted in shared memory, and more where they lie.
inline constexpr std::uint32_t kSharedSortKeys = 1024;

/// The room that a query needs for collecting keys: a power of two, which a sort uses best.
constexpr std::uint32_t keyCapacity(std::uint32_t top_n) {
  return std::max(kSharedSortKeys, std::bit_ceil(2 * top_n));
}

struct DeviceQuery {
  QueryEntry entry;
  PartialSumScorer scorer;
};

/// A QueryBatch in GPU memory, with each query's best keys so far.
struct DeviceBatch {
  const DeviceQuery* queries;
  const Term* terms;
  const RowRange* ranges;
  TopState* tops;
  /// `key_capacity` for each query.
  HitKey* keys;
  std::uint32_t size;
  std::uint32_t top_n;
  std::uint32_t key_capacity;
};

/// The queries of a batch that have rows in one segment. Each takes one block, or shares it.
struct Visitors {
  static constexpr std::uint32_t kGroupSize = 4;

  const std::uint32_t* queries;
  std::uint32_t count;
  /// Their rows in the segment, summed.
  std::uint64_t rows;
  /// Whether each kGroupSize neighbours have so many rows in common that they may share a block.
  bool share_rows = false;
};

}  // namespace prefilter::gpu
