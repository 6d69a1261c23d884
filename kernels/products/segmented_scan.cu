// Each block scans one chunk of entries by itself. Where a row crosses into later chunks, the
// gather adds what it had reached at each chunk's end, so no block waits for another.
#include "kernels/products/segmented_scan.h"

#include <array>
#include <cub/block/block_scan.cuh>

#include "kernels/launch.cuh"

namespace prefilter::gpu {
namespace {

// Two 16-byte accesses, and one byte of flags.
constexpr std::uint32_t kThreadEntries = 8;
constexpr std::uint32_t kChunkEntries = kBlockThreads * kThreadEntries;
constexpr std::uint32_t kFlagsPerWord = 32;

struct alignas(16) ThreadWords {
  std::array<std::uint32_t, kThreadEntries> words;
};

/// A stretch of entries: the sum since the last row began in it, and whether one did.
struct Stretch {
  std::uint32_t sum;
  std::uint32_t flags;
};

struct JoinStretches {
  __device__ Stretch operator()(Stretch left, Stretch right) const {
    return right.flags != 0 ? right : Stretch{left.sum + right.sum, left.flags};
  }
};

__global__ void flagRowsKernel(CsrTile tile, std::uint32_t* plan) {
  const std::size_t row = threadInGrid();
  if (row >= tile.rowCount()) return;
  const std::uint32_t first = tile.offsets[row];
  if (first == tile.offsets[row + 1]) return;
  atomicOr(&plan[first / kFlagsPerWord], 1U << (first % kFlagsPerWord));
}

/// This thread's bins, with bin 0 in place of those past the tile's end.
__device__ ThreadWords loadBins(const CsrTile& tile) {
  const std::size_t first = threadInGrid() * kThreadEntries;
  if (first + kThreadEntries <= tile.entry_count) {
    return reinterpret_cast<const ThreadWords*>(tile.bins)[threadInGrid()];
  }
  ThreadWords bins{};
  for (std::uint32_t i = 0; i < kThreadEntries; ++i) {
    if (first + i < tile.entry_count) bins.words[i] = tile.bins[first + i];
  }
  return bins;
}

__global__ void scanProductsKernel(CsrTile tile, const std::uint16_t* weights,
                                   ThreadWords* scanned) {
  using BlockScan = cub::BlockScan<Stretch, kBlockThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ BlockScan::TempStorage storage;

  const ThreadWords bins = loadBins(tile);
  const std::uint32_t flags = reinterpret_cast<const std::uint8_t*>(tile.plan)[threadInGrid()];
  std::array<Stretch, kThreadEntries> entries;
  Stretch own{};
  for (std::uint32_t i = 0; i < kThreadEntries; ++i) {
    entries[i] = {__ldg(&weights[bins.words[i]]), flags >> i & 1};
    own = JoinStretches{}(own, entries[i]);
  }

  Stretch running{};
  BlockScan(storage).ExclusiveScan(own, running, Stretch{}, JoinStretches{});
  ThreadWords sums;
  for (std::uint32_t i = 0; i < kThreadEntries; ++i) {
    running = JoinStretches{}(running, entries[i]);
    sums.words[i] = running.sum;
  }
  scanned[threadInGrid()] = sums;
}

__global__ void gatherRowsKernel(CsrTile tile, const std::uint32_t* scanned, std::uint32_t* sums) {
  const std::size_t row = threadInGrid();
  if (row >= tile.rowCount()) return;
  const std::uint32_t begin = tile.offsets[row];
  // An empty row gathers nothing: the entry before its end is another row's.
  std::uint32_t sum = 0;
  for (std::uint32_t end = tile.offsets[row + 1]; end > begin;
       end = (end - 1) / kChunkEntries * kChunkEntries) {
    sum += scanned[end - 1];
  }
  sums[row] = sum;
}

}  // namespace

std::size_t scanScratchWords(std::uint32_t entry_count) {
  return roundUp(entry_count, kChunkEntries);
}

std::size_t scanPlanWords(std::uint32_t entry_count) {
  return scanScratchWords(entry_count) / kFlagsPerWord;
}

void makeScanPlan(const CsrTile& tile, std::uint32_t* plan, cudaStream_t stream) {
  launchThreads(flagRowsKernel, tile.rowCount(), stream, tile, plan);
}

void multiplyByScan(const CsrTile& tile, const std::uint16_t* weights, std::uint32_t* scratch,
                    std::uint32_t* sums, cudaStream_t stream) {
  launchThreads(scanProductsKernel, divideRoundingUp(tile.entry_count, kThreadEntries), stream,
                tile, weights, reinterpret_cast<ThreadWords*>(scratch));
  launchThreads(gatherRowsKernel, tile.rowCount(), stream, tile, scratch, sums);
}

}  // namespace prefilter::gpu
