// Each block sorts a chunk of keys in shared memory. Then runs are merged in pairs, and each block,
// and within it each thread, finds its own equal share of a merge by a binary search.
#include "kernels/sort/string_sort.h"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/launch.cuh"
#include "kernels/shared/partition_point.h"
#include "kernels/sort/bitonic.cuh"
#include "kernels/sort/string_order.cuh"

namespace prefilter::gpu {
namespace {

constexpr std::uint32_t kThreadKeys = 4;
constexpr std::uint32_t kChunkKeys = kBlockThreads * kThreadKeys;

/// Two sorted runs that are being merged.
struct RunPair {
  const StringKey* left;
  std::uint32_t left_size;
  const StringKey* right;
  std::uint32_t right_size;

  /// How many of the first `merged` keys come from the left run.
  [[nodiscard]] __device__ std::uint32_t split(std::uint32_t merged,
                                               const StringOrder& before) const {
    return partitionPoint(merged - std::min(merged, right_size), std::min(merged, left_size),
                          [&](std::uint32_t i) { return before(left[i], right[merged - i - 1]); });
  }
};

/// One pass, which merges runs of `run` keys into runs of twice as many.
struct MergePass {
  const StringKey* keys;
  std::uint32_t count;
  std::uint32_t run;

  /// How far into its pair of runs a position lies.
  [[nodiscard]] __device__ std::uint32_t withinPair(std::uint32_t position) const {
    return position & (2 * run - 1);
  }

  [[nodiscard]] __device__ RunPair pairAt(std::uint32_t position) const {
    const std::uint32_t begin = position - withinPair(position);
    const std::uint32_t middle = std::min(begin + run, count);
    return {keys + begin, middle - begin, keys + middle, std::min(middle + run, count) - middle};
  }
};

__device__ void blockCopy(const StringKey* from, std::uint32_t size, StringKey* to) {
  for (std::uint32_t i = threadIdx.x; i < size; i += blockDim.x) to[i] = from[i];
}

__global__ void makeKeysKernel(DeviceStrings strings, StringKey* keys) {
  const auto string = static_cast<std::uint32_t>(threadInGrid());
  if (string >= strings.count) return;
  const std::uint8_t* const bytes = strings.bytes + strings.offsets[string];
  const std::uint32_t length = strings.offsets[string + 1] - strings.offsets[string];
  const auto pack = [&](std::uint32_t begin, std::uint32_t end) {
    std::uint64_t packed = 0;
    for (std::uint32_t i = begin; i < end; ++i) packed = packed << 8 | (i < length ? bytes[i] : 0U);
    return packed;
  };
  keys[string] = {pack(0, 8), static_cast<std::uint32_t>(pack(8, StringKey::kBytes)), string};
}

__global__ void sortChunksKernel(StringKey* keys, StringOrder before) {
  __shared__ std::array<StringKey, kChunkKeys> chunk;

  const std::uint32_t first = blockIdx.x * kChunkKeys;
  const std::uint32_t size = std::min(before.strings.count - first, +kChunkKeys);
  blockCopy(keys + first, size, chunk.data());
  __syncthreads();
  blockBitonicSort(chunk.data(), size, before);
  blockCopy(chunk.data(), size, keys + first);
}

__global__ void splitChunksKernel(MergePass pass, StringOrder before, std::uint32_t* splits) {
  const auto chunk = static_cast<std::uint32_t>(threadInGrid());
  const std::uint32_t first = chunk * kChunkKeys;
  if (first < pass.count) splits[chunk] = pass.pairAt(first).split(pass.withinPair(first), before);
}

/// The parts of the two runs that make this block's chunk of the result.
__device__ RunPair sourcesOfChunk(const MergePass& pass, const std::uint32_t* splits) {
  const std::uint32_t first = blockIdx.x * kChunkKeys;
  const RunPair pair = pass.pairAt(first);
  const std::uint32_t merged = pass.withinPair(first);
  const std::uint32_t remaining = pair.left_size + pair.right_size - merged;
  const std::uint32_t left_begin = splits[blockIdx.x];
  const std::uint32_t left_end = remaining > kChunkKeys ? splits[blockIdx.x + 1] : pair.left_size;
  const std::uint32_t left_size = left_end - left_begin;
  return {pair.left + left_begin, left_size, pair.right + (merged - left_begin),
          std::min(remaining, +kChunkKeys) - left_size};
}

__global__ void mergeChunksKernel(MergePass pass, StringOrder before, const std::uint32_t* splits,
                                  StringKey* result) {
  __shared__ std::array<StringKey, kChunkKeys> staged;
  __shared__ std::array<std::uint16_t, kChunkKeys> sources;

  const RunPair global = sourcesOfChunk(pass, splits);
  const std::uint32_t middle = global.left_size;
  const std::uint32_t size = middle + global.right_size;
  blockCopy(global.left, middle, staged.data());
  blockCopy(global.right, global.right_size, staged.data() + middle);
  __syncthreads();

  const RunPair pair{staged.data(), middle, staged.data() + middle, global.right_size};
  const std::uint32_t begin = std::min(threadIdx.x * kThreadKeys, size);
  std::uint32_t left = pair.split(begin, before);
  std::uint32_t right = middle + begin - left;
  for (std::uint32_t i = begin; i < std::min(begin + kThreadKeys, size); ++i) {
    const bool take_left = right == size || (left < middle && before(staged[left], staged[right]));
    sources[i] = static_cast<std::uint16_t>(take_left ? left++ : right++);
  }
  __syncthreads();

  for (std::uint32_t i = threadIdx.x; i < size; i += blockDim.x) {
    result[blockIdx.x * kChunkKeys + i] = staged[sources[i]];
  }
}

__global__ void readOrderKernel(const StringKey* keys, std::uint32_t count, std::uint32_t* order) {
  if (threadInGrid() < count) order[threadInGrid()] = keys[threadInGrid()].string;
}

}  // namespace

void makeStringKeys(const DeviceStrings& strings, StringKey* keys, cudaStream_t stream) {
  launchThreads(makeKeysKernel, strings.count, stream, strings, keys);
}

const StringKey* mergeSortStrings(const DeviceStrings& strings, StringKey* keys, StringKey* spare,
                                  std::uint32_t* scratch, cudaStream_t stream) {
  const StringOrder before{strings};
  const std::size_t chunks = divideRoundingUp(strings.count, kChunkKeys);
  launchThreads(sortChunksKernel, chunks * kBlockThreads, stream, keys, before);
  for (std::uint32_t run = kChunkKeys; run < strings.count; run *= 2) {
    const MergePass pass{keys, strings.count, run};
    launchThreads(splitChunksKernel, chunks, stream, pass, before, scratch);
    launchThreads(mergeChunksKernel, chunks * kBlockThreads, stream, pass, before, scratch, spare);
    std::swap(keys, spare);
  }
  return keys;
}

void readStringOrder(const StringKey* keys, std::uint32_t count, std::uint32_t* order,
                     cudaStream_t stream) {
  launchThreads(readOrderKernel, count, stream, keys, count, order);
}

}  // namespace prefilter::gpu
