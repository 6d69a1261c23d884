// Steps whose stride stays within a chunk run together in one block's shared memory. Each wider
// step is one pass over global memory. An array of up to one chunk takes a single launch.
#include "kernels/sort/bitonic_sort.h"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/launch.cuh"
#include "kernels/sort/bitonic.cuh"

namespace prefilter::gpu {
namespace {

constexpr std::uint32_t kChunkKeys = 2048;

/// Keys and their values in either kind of memory, as the network's comparator.
struct Items {
  std::uint64_t* keys;
  std::uint32_t* values;
  SortOrder order;

  __device__ void operator()(std::uint32_t low, std::uint32_t high) const {
    const std::uint64_t first = keys[low];
    const std::uint64_t second = keys[high];
    if (order == SortOrder::kAscending ? first <= second : first >= second) return;
    keys[low] = second;
    keys[high] = first;
    if (values != nullptr) std::swap(values[low], values[high]);
  }

  [[nodiscard]] __device__ Items from(std::size_t first) const {
    return {keys + first, values == nullptr ? nullptr : values + first, order};
  }

  __device__ void blockCopyTo(const Items& target, std::uint32_t size) const {
    for (std::uint32_t i = threadIdx.x; i < size; i += blockDim.x) {
      target.keys[i] = keys[i];
      if (values != nullptr) target.values[i] = values[i];
    }
  }
};

enum class ChunkTask { kSort, kFinishMerge };

__global__ void chunkKernel(Items items, std::uint32_t length, ChunkTask task) {
  __shared__ std::array<std::uint64_t, kChunkKeys> keys;
  __shared__ std::array<std::uint32_t, kChunkKeys> values;

  const std::uint32_t chunks = divideRoundingUp(length, kChunkKeys);
  const std::uint32_t first = blockIdx.x % chunks * kChunkKeys;
  const std::uint32_t size = std::min(length - first, +kChunkKeys);
  const Items global = items.from(std::size_t{blockIdx.x / chunks} * length + first);
  const Items shared{keys.data(), items.values == nullptr ? nullptr : values.data(), items.order};

  global.blockCopyTo(shared, size);
  __syncthreads();
  if (task == ChunkTask::kSort) {
    blockBitonicNetwork(size, shared);
  } else {
    blockBitonicMerge(kChunkKeys / 2, size, shared);
  }
  shared.blockCopyTo(global, size);
}

/// `comparators`, the number per array, is a whole number of blocks.
__global__ void wideStepKernel(Items items, std::uint32_t length, std::uint32_t comparators,
                               BitonicStep step) {
  const std::uint32_t blocks = comparators / kBlockThreads;
  step.compare(blockIdx.x % blocks * kBlockThreads + threadIdx.x, length,
               items.from(std::size_t{blockIdx.x / blocks} * length));
}

}  // namespace

void bitonicSort(const SortArrays& arrays, SortOrder order, cudaStream_t stream) {
  const Items items{arrays.keys, arrays.values, order};
  const std::uint32_t length = arrays.length;
  const auto inChunks = [&](ChunkTask task) {
    const std::size_t chunks = std::size_t{arrays.count} * divideRoundingUp(length, kChunkKeys);
    launchThreads(chunkKernel, chunks * kBlockThreads, stream, items, length, task);
  };
  const auto acrossChunks = [&](BitonicStep step) {
    const std::uint32_t comparators = roundUp(length, 2 * step.stride) / 2;
    launchThreads(wideStepKernel, std::size_t{arrays.count} * comparators, stream, items, length,
                  comparators, step);
  };

  inChunks(ChunkTask::kSort);
  for (std::uint32_t run = kChunkKeys; run < length; run *= 2) {
    acrossChunks(BitonicStep::mirror(run));
    for (std::uint32_t stride = run / 2; stride >= kChunkKeys; stride /= 2) {
      acrossChunks(BitonicStep::shift(stride));
    }
    inChunks(ChunkTask::kFinishMerge);
  }
}

}  // namespace prefilter::gpu
