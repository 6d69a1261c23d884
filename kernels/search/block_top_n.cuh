#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/search/device_batch.h"
#include "kernels/sort/bitonic.cuh"

namespace prefilter::gpu {

/// One block's view of a query's top-n. Keys that beat a running threshold are appended to a
/// buffer, and a sort now and then drops all but the best and raises the threshold.
struct BlockTopN {
  /// In shared memory.
  TopState& state;
  /// Room for kSharedSortKeys in shared memory, used only during trim().
  HitKey* scratch;
  /// In global memory.
  HitKey* keys;
  std::uint32_t capacity;
  std::uint32_t top_n;

  /// Any thread may call this. If it returns false the buffer is full: offer again after trim().
  [[nodiscard]] __device__ bool offer(HitKey key) const {
    if (key <= state.threshold) return true;
    const std::uint32_t position = atomicAdd(&state.count, 1);
    if (position < capacity) keys[position] = key;
    return position < capacity;
  }

  /// Whether the threshold has gone stale enough to pay for a sort.
  [[nodiscard]] __device__ bool worthTrimming() const { return state.count >= 2 * top_n; }

  /// Leaves the best keys, sorted. The whole block calls it, after a barrier; it ends with one.
  __device__ void trim() const {
    const std::uint32_t count = std::min(state.count, capacity);
    const std::uint32_t kept = std::min(count, top_n);
    HitKey* const sorted = count <= kSharedSortKeys ? scratch : keys;

    if (sorted != keys) {
      for (std::uint32_t i = threadIdx.x; i < count; i += blockDim.x) sorted[i] = keys[i];
    }
    __syncthreads();
    blockBitonicSort(sorted, count);
    if (sorted != keys) {
      for (std::uint32_t i = threadIdx.x; i < kept; i += blockDim.x) keys[i] = sorted[i];
    }
    if (threadIdx.x == 0) state = {kept == top_n ? sorted[kept - 1] : kNoHit, kept};
    __syncthreads();
  }
};

__device__ inline BlockTopN topOf(const DeviceBatch& batch, std::uint32_t query, TopState& state,
                                  HitKey* scratch) {
  return {state, scratch, batch.keys + std::size_t{query} * batch.key_capacity, batch.key_capacity,
          batch.top_n};
}

}  // namespace prefilter::gpu
