// One block takes one query through the tiles of a segment. For each tile it adds the query's
// posting lists into sums in shared memory, and offers the rows whose sums come near the n-th best
// to the top-n. Sums never reach global memory.
#include "kernels/search/tile_search.h"

#include <algorithm>
#include <array>

#include "kernels/launch.cuh"
#include "kernels/search/block_top_n.cuh"
#include "kernels/search/list_dealer.cuh"
#include "kernels/search/tile_sums.cuh"

namespace prefilter::gpu {
namespace {

constexpr unsigned kThreads = 512;

// While one block waits at a barrier or for a list, its neighbours keep the multiprocessor busy.
// That is worth smaller tiles, down to a size where their fixed costs take over.
constexpr unsigned kMostResidentBlocks = 3;
constexpr std::uint32_t kLeastSharedTileRows = 16'384;
#if __CUDA_ARCH__ == 750
constexpr unsigned kBlocksToCompileFor = 1;
#else
constexpr unsigned kBlocksToCompileFor = kMostResidentBlocks;
#endif

/// Bit 8i + j stands for row j of this thread's i-th chunk.
using RowMarks = unsigned long long;
static_assert(kMaxTileRows <= kThreads * 64);

using Dealer = ListDealer<kThreads>;

struct SharedMemory {
  union {
    Dealer dealer;
    std::array<HitKey, kSharedSortKeys> sort_scratch;
  };
  PartialSumScorer scorer;
  TopState top;
  std::uint32_t least_useful_sum;
};

constexpr std::size_t sumBytes(std::uint32_t tile_rows) {
  return (tile_rows + kSpareRows) * sizeof(std::uint16_t);
}

/// One query against one tile. The whole block calls run(), after a barrier.
template <typename Sums>
struct TilePass {
  const Segment& segment;
  const DeviceBatch& batch;
  SharedMemory& shared;
  std::uint32_t query;
  std::uint32_t tile;
  /// The query's first range that ends after the tile's beginning.
  std::uint32_t first_range;
  Sums sums;

  __device__ void run() const {
    if (threadIdx.x == kThreads - 1) shared.least_useful_sum = leastUsefulSum();
    for (std::uint32_t chunk = threadIdx.x; chunk < segment.tile_rows / kChunkRows;
         chunk += kThreads) {
      sums.chunks[chunk] = {};
    }
    addLists();
    offerRows(markRows());
  }

  [[nodiscard]] __device__ const QueryEntry& entry() const { return batch.queries[query].entry; }

  [[nodiscard]] __device__ std::uint32_t leastUsefulSum() const {
    return shared.scorer.leastUsefulSum(shared.top.threshold, segment.bounds[tile]);
  }

  __device__ void addLists() const {
    std::uint32_t done = 0;
    do {
      const std::uint32_t count = std::min(entry().term_count - done, +Dealer::kMaxTerms);
      shared.dealer.stage(segment, tile, batch.terms + entry().first_term + done, count);
      __syncthreads();
      shared.dealer.add(segment.groups, sums);
      __syncthreads();
      done += count;
    } while (done < entry().term_count);
  }

  /// Marking first and scoring afterwards lets a warp's loads for its few rows overlap.
  [[nodiscard]] __device__ RowMarks markRows() const {
    const RowRange rows = segment.rowsOf(tile);
    const std::uint32_t least = shared.least_useful_sum;
    RowMarks marks = 0;
    for (std::uint32_t i = first_range; i < entry().range_count; ++i) {
      const RowRange range = batch.ranges[entry().first_range + i];
      if (range.begin >= rows.end) break;
      const std::uint32_t begin = std::max(range.begin, rows.begin) - rows.begin;
      const std::uint32_t end = std::min(range.end, rows.end) - rows.begin;
      for (std::uint32_t chunk = begin / kChunkRows / kThreads * kThreads + threadIdx.x;
           chunk * kChunkRows < end; chunk += kThreads) {
        const std::uint32_t reaching = sums.rowsReaching(chunk, least);
        if (reaching == 0) continue;
        marks |= RowMarks{reaching & rowsBelow(end, chunk) & ~rowsBelow(begin, chunk)}
                 << (chunk / kThreads * kChunkRows);
      }
    }
    return marks;
  }

  __device__ static std::uint32_t rowsBelow(std::uint32_t row, std::uint32_t chunk) {
    const std::uint32_t first = chunk * kChunkRows;
    return (1U << (std::clamp(row, first, first + kChunkRows) - first)) - 1;
  }

  __device__ void offerRows(RowMarks marks) const {
    const BlockTopN top = topOf(batch, query, shared.top, shared.sort_scratch.data());
    std::uint32_t least = 0;
    while (true) {
      for (; marks != 0; marks &= marks - 1) {
        const auto bit = static_cast<std::uint32_t>(__ffsll(static_cast<long long>(marks)) - 1);
        const std::uint32_t row =
            (bit / kChunkRows * kThreads + threadIdx.x) * kChunkRows + bit % kChunkRows;
        if (sums[row] >= least && !top.offer(keyOf(row))) break;
      }
      const bool buffer_was_full = __syncthreads_or(marks != 0 ? 1 : 0) != 0;
      if (buffer_was_full || top.worthTrimming()) top.trim();
      if (!buffer_was_full) return;
      least = leastUsefulSum();
    }
  }

  [[nodiscard]] __device__ HitKey keyOf(std::uint32_t row_in_tile) const {
    const std::uint32_t in_segment = tile * segment.tile_rows + row_in_tile;
    return shared.scorer.key(segment.rows.begin + in_segment, sums[row_in_tile],
                             segment.summaries[in_segment], segment.scaleOf(in_segment));
  }
};

__global__ void __launch_bounds__(kThreads, kBlocksToCompileFor)
    searchSegmentKernel(const __grid_constant__ Segment segment,
                        const __grid_constant__ DeviceBatch batch, const std::uint32_t* visitors) {
  extern __shared__ uint4 sum_chunks[];  // NOLINT(modernize-avoid-c-arrays): sized at launch
  __shared__ SharedMemory shared;

  const std::uint32_t query = visitors[blockIdx.x];
  const QueryEntry& entry = batch.queries[query].entry;
  if (threadIdx.x == 0) {
    shared.scorer = batch.queries[query].scorer;
    shared.top = batch.tops[query];
  }
  __syncthreads();

  const std::uint32_t tile_count = segment.tileCount();
  for (std::uint32_t tile = 0, range = 0; tile < tile_count && range < entry.range_count;) {
    const RowRange rows = segment.rowsOf(tile);
    const RowRange allowed = batch.ranges[entry.first_range + range];
    if (allowed.end <= rows.begin) {
      ++range;
      continue;
    }
    if (allowed.begin < rows.end) {
      if (entry.needsWideSums()) {
        for (std::uint32_t parity = 0; parity < 2; ++parity) {
          TilePass<WideSums>{segment, batch, shared, query, tile, range, {sum_chunks, parity}}
              .run();
        }
      } else {
        TilePass<NarrowSums>{segment, batch, shared, query, tile, range, {sum_chunks}}.run();
      }
    }
    ++tile;
  }
  if (threadIdx.x == 0) batch.tops[query] = shared.top;
}

__global__ void collectHitsKernel(DeviceBatch batch, Hit* hits) {
  __shared__ std::array<HitKey, kSharedSortKeys> scratch;
  __shared__ TopState state;

  const std::uint32_t query = blockIdx.x;
  if (threadIdx.x == 0) state = batch.tops[query];
  __syncthreads();
  const BlockTopN top = topOf(batch, query, state, scratch.data());
  top.trim();
  for (std::uint32_t i = threadIdx.x; i < batch.top_n; i += blockDim.x) {
    hits[std::size_t{query} * batch.top_n + i] = hitOf(i < state.count ? top.keys[i] : kNoHit);
  }
  if (threadIdx.x == 0) batch.tops[query] = state;
}

/// The largest tile of which `blocks` fit a multiprocessor.
std::uint32_t tileRowsFor(const cudaDeviceProp& device, unsigned blocks) {
  const std::size_t per_block =
      std::min(device.sharedMemPerBlockOptin,
               device.sharedMemPerMultiprocessor / blocks - device.reservedSharedMemPerBlock);
  // Shared memory is handed out in units of up to this many bytes.
  constexpr std::size_t kAllocationUnit = 256;
  const std::size_t rows =
      (per_block - kAllocationUnit - sizeof(SharedMemory) - sumBytes(0)) / sizeof(std::uint16_t);
  return static_cast<std::uint32_t>(std::min<std::size_t>(rows, kMaxTileRows));
}

}  // namespace

bool kernelsRunOnCurrentDevice() {
  cudaFuncAttributes attributes{};
  const bool loaded = cudaFuncGetAttributes(&attributes, searchSegmentKernel) == cudaSuccess;
  static_cast<void>(cudaGetLastError());
  return loaded;
}

std::uint32_t configureTileSearch(const cudaDeviceProp& device, std::uint32_t max_tile_rows) {
  unsigned blocks = std::min(kMostResidentBlocks,
                             static_cast<unsigned>(device.maxThreadsPerMultiProcessor) / kThreads);
  while (blocks > 1 && tileRowsFor(device, blocks) < kLeastSharedTileRows) --blocks;
  const std::uint32_t device_rows = tileRowsFor(device, blocks);

  check(cudaFuncSetAttribute(searchSegmentKernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(sumBytes(device_rows))),
        "provide shared memory");
  return std::max(1U, std::min(device_rows, max_tile_rows) / kChunkRows) * kChunkRows;
}

void searchSegment(const Segment& segment, const DeviceBatch& batch, Visitors visitors,
                   cudaStream_t stream) {
  searchSegmentKernel<<<visitors.count, kThreads, sumBytes(segment.tile_rows), stream>>>(
      segment, batch, visitors.queries);
  checkLaunch();
}

void collectHits(const DeviceBatch& batch, Hit* hits, cudaStream_t stream) {
  const unsigned threads = std::clamp(batch.top_n, 2 * kWarpSize, kThreads) / kWarpSize * kWarpSize;
  collectHitsKernel<<<batch.size, threads, 0, stream>>>(batch, hits);
  checkLaunch();
}

}  // namespace prefilter::gpu
