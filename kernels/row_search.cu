// One block takes one query through its rows of a segment, and each thread scores whole rows.
#include "kernels/row_search.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "kernels/block_top_n.cuh"
#include "kernels/launch.cuh"
#include "kernels/shared/index_layout.h"

namespace prefilter::gpu {
namespace {

// A launch has few blocks, so those with many rows get as many threads as a block can have.
constexpr unsigned kLeastThreads = 128;
constexpr unsigned kMostThreads = 1024;

/// A query's weights by bin, in shared memory. A directory of all bins would not fit, so it wraps
/// around. It still turns away nearly all bins that match nothing, and points to most of the
/// others.
class WeightLookup {
 public:
  /// The whole block calls this. It ends with a barrier.
  __device__ void fill(const Term* terms, std::uint32_t count) {
    for (unsigned word = threadIdx.x; word < kWords; word += blockDim.x) words_[word] = {};
    if (threadIdx.x == 0) {
      terms_ = terms;
      count_ = count;
    }
    __syncthreads();
    for (std::uint32_t i = threadIdx.x; i < count; i += blockDim.x) {
      const std::uint32_t bin = terms[i].bin;
      DirectoryWord& word = words_[wordOf(bin)];
      atomicOr(&word.occupied, DirectoryWord::bitOf(bin));
      if (i == 0 || wordOf(terms[i - 1].bin) != wordOf(bin)) atomicExch(&word.first_list, i);
    }
    __syncthreads();
  }

  [[nodiscard]] __device__ std::uint32_t operator[](std::uint32_t bin) const {
    const DirectoryWord word = words_[wordOf(bin)];
    if (!word.has(bin)) return 0;
    Term term = terms_[std::min(word.listOf(bin), count_ - 1)];
    if (term.bin != bin) term = lastTermUpTo(bin);
    return term.bin == bin ? term.weight : 0;
  }

 private:
  static constexpr unsigned kWords = 4096;

  __device__ static unsigned wordOf(std::uint32_t bin) {
    return bin / DirectoryWord::kBins % kWords;
  }

  /// Or the first, if all lie above `bin`.
  [[nodiscard]] __device__ Term lastTermUpTo(std::uint32_t bin) const {
    std::uint32_t first = 0;
    for (std::uint32_t left = count_; left > 1; left -= left / 2) {
      if (terms_[first + left / 2].bin <= bin) first += left / 2;
    }
    return terms_[first];
  }

  std::array<DirectoryWord, kWords> words_;
  const Term* terms_;
  std::uint32_t count_;
};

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

template <typename Rows>
__global__ void __launch_bounds__(kMostThreads)
    searchRowsKernel(Rows rows, RowRange segment, DeviceBatch batch, Visitors visitors) {
  __shared__ WeightLookup weights;
  __shared__ std::array<HitKey, kSharedSortKeys> sort_scratch;
  __shared__ TopState state;

  const std::uint32_t query = visitors.queries[blockIdx.x];
  const QueryEntry entry = batch.queries[query].entry;
  if (threadIdx.x == 0) state = batch.tops[query];
  weights.fill(batch.terms + entry.first_term, entry.term_count);

  const auto keyOf = [&](std::uint32_t row) {
    std::uint32_t sum = 0;
    std::uint32_t length = 0;
    rows.forEachBin(row, [&](std::uint32_t bin) {
      sum += weights[bin];
      ++length;
    });
    return scoreRow(segment.begin + row, sum, rows.scale(row), length, entry.cost_per_bin);
  };

  const BlockTopN top = topOf(batch, query, state, sort_scratch.data());
  for (const RowRange range : std::span(batch.ranges + entry.first_range, entry.range_count)) {
    if (range.end <= segment.begin || range.begin >= segment.end) continue;
    const std::uint32_t end = std::min(range.end, segment.end) - segment.begin;
    std::uint32_t row = std::max(range.begin, segment.begin) - segment.begin + threadIdx.x;
    while (true) {
      while (row < end && top.offer(keyOf(row))) row += blockDim.x;
      const bool buffer_was_full = __syncthreads_or(row < end ? 1 : 0) != 0;
      if (!buffer_was_full) break;
      top.trim();
    }
  }
  if (threadIdx.x == 0) batch.tops[query] = state;
}

template <typename Rows>
void launch(const Rows& rows, RowRange segment, const DeviceBatch& batch, Visitors visitors,
            cudaStream_t stream) {
  const auto threads = static_cast<unsigned>(std::clamp<std::uint64_t>(
      std::bit_ceil(visitors.rows / visitors.count), kLeastThreads, kMostThreads));
  searchRowsKernel<<<visitors.count, threads, 0, stream>>>(rows, segment, batch, visitors);
  checkLaunch();
}

}  // namespace

void searchRows(const DeviceRows& csr, const std::uint32_t* scales, RowRange rows,
                const DeviceBatch& batch, Visitors visitors, cudaStream_t stream) {
  launch(StoredRows{csr, scales}, rows, batch, visitors, stream);
}

void searchRows(const DevicePeptides& peptides, RowRange rows, const DeviceBatch& batch,
                Visitors visitors, cudaStream_t stream) {
  if (peptides.series_count <= 2) {
    launch(PeptideRows<2>{peptides}, rows, batch, visitors, stream);
  } else {
    launch(PeptideRows<RowRule::kMostSeries>{peptides}, rows, batch, visitors, stream);
  }
}

}  // namespace prefilter::gpu
