// Reading every sum is work for the whole GPU, but a query's top-n belongs to one block. So a first
// kernel marks the rows that beat the query's threshold, and a second visits only those.
#include "kernels/products/select_hits.h"

#include <algorithm>
#include <array>

#include "kernels/launch.cuh"
#include "kernels/search/block_top_n.cuh"
#include "kernels/sort/bitonic_sort.h"

namespace prefilter::gpu {
namespace {

constexpr unsigned kOfferThreads = 1024;

/// Scores the tile's rows for the query in one slot of the block.
struct RowScorer {
  const TileSums& step;
  std::uint32_t slot;
  std::uint32_t cost_per_bin;

  [[nodiscard]] __device__ HitKey key(std::uint32_t row) const {
    const Digits digits = step.block.digits;
    std::uint32_t sum = 0;
    for (std::uint32_t digit = 0; digit < digits.count; ++digit) {
      const std::uint32_t word = *step.sums.at(row, slot * digits.count + digit);
      const std::uint32_t part =
          step.type == SumType::kFloat ? static_cast<std::uint32_t>(__uint_as_float(word)) : word;
      sum += part << (digit * digits.bits);
    }
    const CsrTile& tile = step.tile;
    return scoreRow(tile.rows.begin + row, sum, tile.scales == nullptr ? 1 : tile.scales[row],
                    tile.offsets[row + 1] - tile.offsets[row], cost_per_bin);
  }
};

/// The first of the ascending ranges from `first` to `last` that ends after `row`.
__device__ const RowRange* firstEndingAfter(const RowRange* first, const RowRange* last,
                                            std::uint32_t row) {
  while (first < last) {
    const RowRange* const middle = first + (last - first) / 2;
    if (middle->end <= row) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

/// A thread takes one word of marks. Neighbours take neighbouring columns, which suits row-major
/// sums; in column-major ones each thread has a cache line to itself.
__global__ void markRowsKernel(const __grid_constant__ TileSums step, const TopState* states,
                               std::uint32_t* marks) {
  const std::uint32_t words = markWords(step.tile.rowCount());
  const auto thread = static_cast<std::uint32_t>(threadInGrid());
  const std::uint32_t word = thread / step.block.query_count;
  const std::uint32_t slot = thread % step.block.query_count;
  if (word >= words) return;

  const std::uint32_t query = step.block.queries[slot];
  const QueryEntry entry = step.block.entries[query];
  const RowScorer scorer{step, slot, entry.cost_per_bin};
  const HitKey threshold = states[query].threshold;
  const RowRange tile = step.tile.rows;
  const std::uint32_t begin = tile.begin + word * kRowsPerMarkWord;
  const std::uint32_t end = begin + std::min(tile.end - begin, +kRowsPerMarkWord);

  std::uint32_t marked = 0;
  const RowRange* const ranges = step.block.ranges + entry.first_range;
  const RowRange* const last = ranges + entry.range_count;
  for (const RowRange* range = firstEndingAfter(ranges, last, begin);
       range < last && range->begin < end; ++range) {
    const RowRange rows{std::max(begin, range->begin), std::min(end, range->end)};
    for (std::uint32_t row = rows.begin; row < rows.end; ++row) {
      if (scorer.key(row - tile.begin) > threshold) marked |= 1U << (row - begin);
    }
  }
  marks[slot * words + word] = marked;
}

/// One thread's way through its share of a query's marks, which it can leave and take up again.
struct MarkCursor {
  const std::uint32_t* marks;
  std::uint32_t words;
  std::uint32_t next_word;
  std::uint32_t first_row = 0;
  std::uint32_t pending = 0;

  /// Returns false if it had to stop because the top-n's buffer is full.
  __device__ bool offerAll(const RowScorer& scorer, const BlockTopN& top) {
    while (true) {
      for (; pending != 0; pending &= pending - 1) {
        if (!top.offer(scorer.key(first_row + __ffs(static_cast<int>(pending)) - 1))) return false;
      }
      if (next_word >= words) return true;
      pending = marks[next_word];
      first_row = next_word * kRowsPerMarkWord;
      next_word += blockDim.x;
    }
  }
};

__global__ void __launch_bounds__(kOfferThreads)
    offerRowsKernel(const __grid_constant__ TileSums step, const std::uint32_t* marks,
                    TopLists lists, std::uint32_t capacity) {
  __shared__ std::array<HitKey, kSharedSortKeys> scratch;
  __shared__ TopState state;

  const std::uint32_t slot = blockIdx.x;
  const std::uint32_t query = step.block.queries[slot];
  if (threadIdx.x == 0) state = lists.states[query];
  __syncthreads();

  const BlockTopN top{state, scratch.data(), lists.keys + std::size_t{query} * capacity, capacity,
                      lists.top_n};
  const RowScorer scorer{step, slot, step.block.entries[query].cost_per_bin};
  const std::uint32_t words = markWords(step.tile.rowCount());
  MarkCursor cursor{marks + std::size_t{slot} * words, words, threadIdx.x};
  for (bool was_full = true; was_full;) {
    was_full = __syncthreads_or(cursor.offerAll(scorer, top) ? 0 : 1) != 0;
    if (was_full || top.worthTrimming()) top.trim();
  }
  if (threadIdx.x == 0) lists.states[query] = state;
}

/// Past a query's count lie keys that a trim has dropped, or nothing yet.
__global__ void clearUnusedKeysKernel(TopLists lists, std::uint32_t capacity) {
  const std::size_t key = threadInGrid();
  if (key >= std::size_t{lists.query_count} * capacity) return;
  if (key % capacity >= lists.states[key / capacity].count) lists.keys[key] = kNoHit;
}

}  // namespace

void selectHits(const TileSums& step, std::uint32_t* marks, const TopLists& lists,
                cudaStream_t stream) {
  const std::uint32_t queries = step.block.query_count;
  launchThreads(markRowsKernel, std::size_t{queries} * markWords(step.tile.rowCount()), stream,
                step, lists.states, marks);
  offerRowsKernel<<<queries, kOfferThreads, 0, stream>>>(step, marks, lists,
                                                         keyCapacity(lists.top_n));
  checkLaunch();
}

void sortTopLists(const TopLists& lists, cudaStream_t stream) {
  const std::uint32_t capacity = keyCapacity(lists.top_n);
  launchThreads(clearUnusedKeysKernel, std::size_t{lists.query_count} * capacity, stream, lists,
                capacity);
  bitonicSort({.keys = lists.keys, .length = capacity, .count = lists.query_count},
              SortOrder::kDescending, stream);
}

}  // namespace prefilter::gpu
