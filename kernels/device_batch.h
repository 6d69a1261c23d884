#pragma once

#include <cstdint>

#include "core/common_bins.h"
#include "core/query_batch.h"
#include "kernels/top_state.h"

namespace prefilter::gpu {

struct DeviceQuery {
  QueryBatch::Entry entry;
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

/// The queries of a batch that have rows in one segment. Each takes one block.
struct Visitors {
  const std::uint32_t* queries;
  std::uint32_t count;
  /// Their rows in the segment, summed.
  std::uint64_t rows;
};

}  // namespace prefilter::gpu
