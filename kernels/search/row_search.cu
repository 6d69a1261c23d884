// One block takes one query through its rows of a segment, and each thread scores whole rows. Where
// there are many peptides, a quick bound first rules out nearly all of them.
#include "kernels/search/row_search.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "kernels/launch.cuh"
#include "kernels/search/block_top_n.cuh"
#include "kernels/search/row_screen.cuh"
#include "kernels/search/weight_lookup.cuh"
#include "kernels/shared/partition_point.h"

namespace prefilter::gpu {
namespace {

// A launch has few blocks, so those with many rows get as many threads as a block can have.
constexpr unsigned kLeastThreads = 128;
constexpr unsigned kMostThreads = 1024;
// For each query. Fewer are scored sooner than a screen is filled.
constexpr std::uint64_t kLeastRowsToScreen = 4096;

// The two kinds of rows, which are counted from the segment's first.

struct StoredRows {
  DeviceRows csr;
  const std::uint32_t* scales;

  template <typename Visit>
  __device__ void forEachBin(std::uint32_t row, Visit visit) const {
    const std::uint64_t end = csr.row_offsets[row + 1] - csr.row_offsets[0];
    for (std::uint64_t i = csr.row_offsets[row] - csr.row_offsets[0]; i < end; ++i) {
      visit(csr.bins[i]);
    }
  }
  [[nodiscard]] __device__ std::uint32_t scale(std::uint32_t row) const {
    return scales == nullptr ? 1 : scales[row];
  }
};

template <std::uint32_t kSeries>
struct PeptideRows {
  DevicePeptides peptides;

  template <typename Visit>
  __device__ void forEachBin(std::uint32_t row, Visit visit) const {
    peptides.rule->forEachBin<kSeries>(peptides.symbolsOf(row), visit);
  }
  [[nodiscard]] __device__ static std::uint32_t scale(std::uint32_t /*row*/) { return 1; }
};

/// A block's query and its top-n, in shared memory.
template <unsigned kLookupWords>
struct RowSearch {
  WeightLookup<kLookupWords> weights;
  std::array<HitKey, kSharedSortKeys> sort_scratch;

  /// Offers the rows `row_at(0)` to `row_at(count - 1)`. The whole block calls it, after a barrier;
  /// it ends with one.
  template <typename Rows, typename RowAt>
  __device__ void offer(const Rows& rows, std::uint32_t count, RowAt row_at, RowRange segment,
                        std::uint32_t cost_per_bin, const BlockTopN& top) const {
    const auto keyOf = [&](std::uint32_t row) {
      std::uint32_t sum = 0;
      std::uint32_t length = 0;
      rows.forEachBin(row, [&](std::uint32_t bin) {
        sum += weights[bin];
        ++length;
      });
      return scoreRow(segment.begin + row, sum, rows.scale(row), length, cost_per_bin);
    };
    for (std::uint32_t i = threadIdx.x;; top.trim()) {
      while (i < count && top.offer(keyOf(row_at(i)))) i += blockDim.x;
      const bool buffer_was_full = __syncthreads_or(i < count ? 1 : 0) != 0;
      if (!buffer_was_full) return;
    }
  }
};

/// Calls `visit(rows)` for the query's ranges within the segment, counted from its first row.
template <typename Visit>
__device__ void forEachRangeIn(RowRange segment, const DeviceBatch& batch, const QueryEntry& entry,
                               Visit visit) {
  for (const RowRange range : std::span(batch.ranges + entry.first_range, entry.range_count)) {
    if (range.end <= segment.begin || range.begin >= segment.end) continue;
    visit(RowRange{std::max(range.begin, segment.begin) - segment.begin,
                   std::min(range.end, segment.end) - segment.begin});
  }
}

template <typename Rows>
__global__ void __launch_bounds__(kMostThreads)
    searchRowsKernel(Rows rows, RowRange segment, DeviceBatch batch, Visitors visitors) {
  __shared__ RowSearch<4096> search;
  __shared__ TopState state;
  const std::uint32_t query = visitors.queries[blockIdx.x];
  const QueryEntry entry = batch.queries[query].entry;
  if (threadIdx.x == 0) state = batch.tops[query];
  search.weights.fill(batch.terms + entry.first_term, entry.term_count);

  const BlockTopN top = topOf(batch, query, state, search.sort_scratch.data());
  forEachRangeIn(segment, batch, entry, [&](RowRange range) {
    const auto row_at = [&](std::uint32_t i) { return range.begin + i; };
    search.offer(rows, range.end - range.begin, row_at, segment, entry.cost_per_bin, top);
  });
  if (threadIdx.x == 0) batch.tops[query] = state;
}

/// A block's search for one query or a group of them, in shared memory. The rows that pass the
/// screen wait until they are enough for all threads.
template <std::uint32_t kSeries, std::uint32_t kLanes>
class ScreenedSearch {
 public:
  static constexpr unsigned kThreads = kLanes == 1 ? 512 : kMostThreads;
  static constexpr unsigned kBlocksPerMultiprocessor = kMostThreads / kThreads;

  /// The whole block calls this.
  __device__ void run(const DevicePeptides& peptides, RowRange segment, const DeviceBatch& batch,
                      std::span<const std::uint32_t> queries) {
    if (threadIdx.x < kLanes) {
      Lane& lane = lanes_[threadIdx.x];
      const bool is_used = threadIdx.x < queries.size();
      lane.query = is_used ? queries[threadIdx.x] : 0;
      lane.entry = is_used ? batch.queries[lane.query].entry : QueryEntry{};
      lane.state = is_used ? batch.tops[lane.query] : TopState{};
      lane.passed_count = 0;
    }
    screen_.clear(peptides);
    for (std::uint32_t i = 0; i < kLanes; ++i) screen_.add(i, termsOf(lanes_[i], batch));
    __syncthreads();

    for (Piece piece = pieceFrom(segment, batch); piece.lanes != 0;
         piece = pieceFrom({piece.rows.end, segment.end}, batch)) {
      const std::uint32_t end = piece.rows.end - segment.begin;
      std::uint32_t row = piece.rows.begin - segment.begin + threadIdx.x;
      for (bool is_left = true; is_left;) {
        row = screenFrom(row, end, piece.lanes, peptides);
        is_left = __syncthreads_or(row < end ? 1 : 0) != 0;
        scorePassed(kEnoughPassed, peptides, segment, batch);
      }
    }
    scorePassed(1, peptides, segment, batch);
    if (threadIdx.x < queries.size()) batch.tops[queries[threadIdx.x]] = lanes_[threadIdx.x].state;
  }

 private:
  /// A few more come while the warps stop.
  static constexpr std::uint32_t kEnoughPassed = kThreads - 2 * kWarpSize;

  struct Lane {
    QueryEntry entry;
    TopState state;
    std::uint32_t query;
    std::uint32_t passed_count;
    /// Each thread adds at most one after they are enough.
    std::array<std::uint32_t, kEnoughPassed + kThreads> passed;
  };

  /// Rows that compete for the same lanes, which have a bit each.
  struct Piece {
    RowRange rows;
    std::uint32_t lanes;
  };

  __device__ static std::span<const Term> termsOf(const Lane& lane, const DeviceBatch& batch) {
    return {batch.terms + lane.entry.first_term, lane.entry.term_count};
  }

  /// The first within `rest`. It has no lanes if there is none.
  [[nodiscard]] __device__ Piece pieceFrom(RowRange rest, const DeviceBatch& batch) const {
    std::array<RowRange, kLanes> next{};
    Piece piece{{rest.end, rest.end}, 0};
    for (std::uint32_t i = 0; i < kLanes; ++i) {
      const QueryEntry& entry = lanes_[i].entry;
      const RowRange* const ranges = batch.ranges + entry.first_range;
      const auto done = partitionPoint(
          0U, entry.range_count, [&](std::uint32_t j) { return ranges[j].end <= rest.begin; });
      next[i] = done < entry.range_count ? ranges[done] : RowRange{rest.end, rest.end};
      piece.rows.begin = std::min(piece.rows.begin, std::max(rest.begin, next[i].begin));
    }
    if (piece.rows.begin == rest.end) return piece;
    for (std::uint32_t i = 0; i < kLanes; ++i) {
      const bool competes = next[i].begin <= piece.rows.begin;
      piece.lanes |= competes ? 1U << i : 0;
      piece.rows.end = std::min(piece.rows.end, competes ? next[i].end : next[i].begin);
    }
    return piece;
  }

  /// Screens this thread's rows, until its warp finds that enough have passed. Returns the next.
  __device__ std::uint32_t screenFrom(std::uint32_t row, std::uint32_t end, std::uint32_t competing,
                                      const DevicePeptides& peptides) {
    for (bool are_enough = false; lanesWhere(are_enough) == 0 && lanesWhere(row < end) != 0;) {
      if (row >= end) continue;
      const RowBound<kLanes> bound = screen_.boundOf(peptides, row);
#pragma unroll
      for (std::uint32_t i = 0; i < kLanes; ++i) {
        Lane& lane = lanes_[i];
        if ((competing >> i & 1) == 0 ||
            !bound.mayBeat(i, lane.state.threshold, lane.entry.cost_per_bin)) {
          continue;
        }
        const std::uint32_t place = atomicAdd(&lane.passed_count, 1);
        lane.passed[place] = row;
        are_enough = are_enough || place + 1 >= kEnoughPassed;
      }
      row += kThreads;
    }
    return row;
  }

  /// For the lanes that have at least so many. The whole block calls it, after a barrier; it ends
  /// with one.
  __device__ void scorePassed(std::uint32_t least, const DevicePeptides& peptides, RowRange segment,
                              const DeviceBatch& batch) {
    for (Lane& lane : lanes_) {
      const std::uint32_t count = lane.passed_count;
      if (count < least) continue;
      search_.weights.fill(termsOf(lane, batch).data(), lane.entry.term_count);
      const BlockTopN top = topOf(batch, lane.query, lane.state, search_.sort_scratch.data());
      const auto row_at = [&](std::uint32_t i) { return lane.passed[i]; };
      search_.offer(PeptideRows<kSeries>{peptides}, count, row_at, segment, lane.entry.cost_per_bin,
                    top);
      if (top.worthTrimming()) top.trim();
      if (threadIdx.x == 0) lane.passed_count = 0;
    }
    __syncthreads();
  }

  RowSearch<1024> search_;
  RowScreen<kSeries, kLanes> screen_;
  std::array<Lane, kLanes> lanes_;
};

template <std::uint32_t kSeries, std::uint32_t kLanes>
__global__ void __launch_bounds__((ScreenedSearch<kSeries, kLanes>::kThreads),
                                  (ScreenedSearch<kSeries, kLanes>::kBlocksPerMultiprocessor))
    screenRowsKernel(const __grid_constant__ DevicePeptides peptides, RowRange segment,
                     DeviceBatch batch, Visitors visitors) {
  extern __shared__ uint4 shared_bytes[];  // NOLINT(modernize-avoid-c-arrays): sized at launch
  const std::uint32_t first = blockIdx.x * kLanes;
  reinterpret_cast<ScreenedSearch<kSeries, kLanes>*>(shared_bytes)
      ->run(peptides, segment, batch,
            {visitors.queries + first, std::min(+kLanes, visitors.count - first)});
}

/// Returns false if the GPU's blocks have too little shared memory.
template <std::uint32_t kSeries, std::uint32_t kLanes>
bool launchScreen(const DevicePeptides& peptides, RowRange segment, const DeviceBatch& batch,
                  Visitors visitors, cudaStream_t stream) {
  using Shared = ScreenedSearch<kSeries, kLanes>;
  int device = 0;
  int most_bytes = 0;
  check(cudaGetDevice(&device), "name itself");
  check(cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
        "describe itself");
  if (std::cmp_less(most_bytes, sizeof(Shared))) return false;
  const auto kernel = screenRowsKernel<kSeries, kLanes>;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)),
        "provide shared memory");
  kernel<<<divideRoundingUp(visitors.count, kLanes), Shared::kThreads, sizeof(Shared), stream>>>(
      peptides, segment, batch, visitors);
  checkLaunch();
  return true;
}

template <typename Rows>
void launch(const Rows& rows, RowRange segment, const DeviceBatch& batch, Visitors visitors,
            cudaStream_t stream) {
  const auto threads = static_cast<unsigned>(std::clamp<std::uint64_t>(
      std::bit_ceil(visitors.rows / visitors.count), kLeastThreads, kMostThreads));
  searchRowsKernel<<<visitors.count, threads, 0, stream>>>(rows, segment, batch, visitors);
  checkLaunch();
}

template <std::uint32_t kSeries>
void launchOnPeptides(const DevicePeptides& peptides, RowRange segment, const DeviceBatch& batch,
                      Visitors visitors, cudaStream_t stream) {
  if (peptides.rough.units_per_dalton > 0 && visitors.rows / visitors.count >= kLeastRowsToScreen) {
    if (visitors.share_rows &&
        launchScreen<kSeries, Visitors::kGroupSize>(peptides, segment, batch, visitors, stream))
      return;
    if (launchScreen<kSeries, 1>(peptides, segment, batch, visitors, stream)) return;
  }
  launch(PeptideRows<kSeries>{peptides}, segment, batch, visitors, stream);
}

}  // namespace

void searchRows(const DeviceRows& csr, const std::uint32_t* scales, RowRange rows,
                const DeviceBatch& batch, Visitors visitors, cudaStream_t stream) {
  launch(StoredRows{csr, scales}, rows, batch, visitors, stream);
}

void searchRows(const DevicePeptides& peptides, RowRange rows, const DeviceBatch& batch,
                Visitors visitors, cudaStream_t stream) {
  if (peptides.series_count <= 2) {
    launchOnPeptides<2>(peptides, rows, batch, visitors, stream);
  } else {
    launchOnPeptides<RowRule::kMostSeries>(peptides, rows, batch, visitors, stream);
  }
}

}  // namespace prefilter::gpu
