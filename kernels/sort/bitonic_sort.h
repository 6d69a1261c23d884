#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace prefilter::gpu {

enum class SortOrder { kAscending, kDescending };

/// `count` arrays of `length` keys each, back to back in GPU memory.
struct SortArrays {
  std::uint64_t* keys = nullptr;
  /// One per key, which moves with it, or null.
  std::uint32_t* values = nullptr;
  /// At most 2^31.
  std::uint32_t length = 0;
  std::uint32_t count = 1;
};

/// Sorts each array in place. Equal keys end up in no particular order.
void bitonicSort(const SortArrays& arrays, SortOrder order, cudaStream_t stream);

}  // namespace prefilter::gpu
