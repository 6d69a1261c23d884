// The two ways in which a tile's sums lie in shared memory. Either way, rows 2w and 2w + 1 belong
// to word w, and a thread reads four words, a chunk of eight rows, at once.
#pragma once

#include <cstdint>

#include "kernels/search/segment.h"

namespace prefilter::gpu {

inline constexpr std::uint32_t kChunkRows = 8;

__device__ inline std::uint32_t* wordAt(uint4* sums, std::uint32_t posting) {
  return reinterpret_cast<std::uint32_t*>(reinterpret_cast<char*>(sums) + (posting & 0xFFFC));
}

/// The usual way: 16 bits a row. No sum can carry into its neighbour, by QueryBatch's bound.
struct NarrowSums {
  uint4* chunks;

  /// Reads only the lower 16 bits of `posting`.
  __device__ void add(std::uint32_t posting, std::uint32_t weight) const {
    // weight << 16 for the odd row, as a multiply-add, which runs beside the bit operations.
    atomicAdd(wordAt(chunks, posting), (posting & 1) * (weight * 0xFFFF) + weight);
  }

  [[nodiscard]] __device__ std::uint32_t operator[](std::uint32_t row) const {
    return reinterpret_cast<const std::uint32_t*>(chunks)[row / 2] >> (row % 2 * 16) & 0xFFFF;
  }

  /// One bit for each row of the chunk whose sum is at least `least`.
  [[nodiscard]] __device__ std::uint32_t rowsReaching(std::uint32_t chunk,
                                                      std::uint32_t least) const {
    const uint4 words = chunks[chunk];
    const auto inWord = [least](std::uint32_t word) {
      return ((word & 0xFFFF) >= least ? 1U : 0U) | (word >> 16 >= least ? 2U : 0U);
    };
    if (inWord(__vmaxu2(__vmaxu2(words.x, words.y), __vmaxu2(words.z, words.w))) == 0) return 0;
    return inWord(words.x) | inWord(words.y) << 2 | inWord(words.z) << 4 | inWord(words.w) << 6;
  }
};

/// For queries whose sums may pass 16 bits: whole words, for the even rows and then for the odd.
struct WideSums {
  uint4* chunks;
  std::uint32_t parity;

  __device__ void add(std::uint32_t posting, std::uint32_t weight) const {
    if ((posting & 1) == parity) atomicAdd(wordAt(chunks, posting), weight);
  }

  [[nodiscard]] __device__ std::uint32_t operator[](std::uint32_t row) const {
    return reinterpret_cast<const std::uint32_t*>(chunks)[row / 2];
  }

  [[nodiscard]] __device__ std::uint32_t rowsReaching(std::uint32_t chunk,
                                                      std::uint32_t least) const {
    const uint4 words = chunks[chunk];
    const auto inWord = [least](std::uint32_t word) { return word >= least ? 1U : 0U; };
    return (inWord(words.x) | inWord(words.y) << 2 | inWord(words.z) << 4 | inWord(words.w) << 6)
           << parity;
  }
};

}  // namespace prefilter::gpu
