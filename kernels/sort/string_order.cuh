#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/sort/string_sort.h"

namespace prefilter::gpu {

/// Lexicographic, and by number among equal strings, so that no two keys tie.
struct StringOrder {
  DeviceStrings strings;

  __device__ bool operator()(const StringKey& a, const StringKey& b) const {
    if (a.first_bytes != b.first_bytes) return a.first_bytes < b.first_bytes;
    if (a.next_bytes != b.next_bytes) return a.next_bytes < b.next_bytes;
    return restIsBefore(a.string, b.string);
  }

 private:
  [[nodiscard]] __device__ bool restIsBefore(std::uint32_t a, std::uint32_t b) const {
    const std::uint8_t* const a_bytes = strings.bytes + strings.offsets[a];
    const std::uint8_t* const b_bytes = strings.bytes + strings.offsets[b];
    const std::uint32_t a_length = strings.offsets[a + 1] - strings.offsets[a];
    const std::uint32_t b_length = strings.offsets[b + 1] - strings.offsets[b];
    for (std::uint32_t i = StringKey::kBytes; i < std::min(a_length, b_length); ++i) {
      if (a_bytes[i] != b_bytes[i]) return a_bytes[i] < b_bytes[i];
    }
    return a_length != b_length ? a_length < b_length : a < b;
  }
};

}  // namespace prefilter::gpu
