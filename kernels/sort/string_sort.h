// Sorts strings of any lengths. Only small keys move, which hold a string's first bytes; the rest
// is read only to break ties.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace prefilter::gpu {

inline constexpr std::uint32_t kMostSortedStrings = 1U << 30;

/// PackedStrings in GPU memory.
struct DeviceStrings {
  const std::uint8_t* bytes;
  const std::uint32_t* offsets;
  std::uint32_t count;
};

/// A string's first bytes as big-endian integers, filled up with zeros, and its number.
struct alignas(16) StringKey {
  static constexpr std::uint32_t kBytes = 12;

  std::uint64_t first_bytes;
  std::uint32_t next_bytes;
  std::uint32_t string;
};

void makeStringKeys(const DeviceStrings& strings, StringKey* keys, cudaStream_t stream);

/// `spare` and `scratch` have room for a value per string. Returns `keys` or `spare`, whichever
/// holds the sorted keys.
const StringKey* mergeSortStrings(const DeviceStrings& strings, StringKey* keys, StringKey* spare,
                                  std::uint32_t* scratch, cudaStream_t stream);

/// The same order, in place, by thrust::sort. It allocates its own spare keys.
void thrustSortStrings(const DeviceStrings& strings, StringKey* keys, cudaStream_t stream);

void readStringOrder(const StringKey* keys, std::uint32_t count, std::uint32_t* order,
                     cudaStream_t stream);

}  // namespace prefilter::gpu
