// The top-n of every plain product: from a tile's sums to each query's best keys.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "base/arithmetic.h"
#include "kernels/operands.h"
#include "kernels/search/device_batch.h"

namespace prefilter::gpu {

enum class SumType { kInteger, kFloat };

/// A finished step of a product.
struct TileSums {
  CsrTile tile;
  ColumnBlock block;
  SumMatrix sums;
  SumType type;
};

/// The best keys so far of each query in a batch.
struct TopLists {
  TopState* states;
  /// keyCapacity(top_n) for each query.
  HitKey* keys;
  std::uint32_t query_count;
  std::uint32_t top_n;
};

inline constexpr std::uint32_t kRowsPerMarkWord = 32;

constexpr std::uint32_t markWords(std::uint32_t rows) {
  return divideRoundingUp(rows, kRowsPerMarkWord);
}

/// Scores the rows within each query's ranges, and keeps the best. `marks` is scratch space of
/// markWords() for each query of the block.
void selectHits(const TileSums& step, std::uint32_t* marks, const TopLists& lists,
                cudaStream_t stream);

/// Leaves each query's keys in descending order, followed by kNoHit.
void sortTopLists(const TopLists& lists, cudaStream_t stream);

}  // namespace prefilter::gpu
