// The score of a row and the order of hits, which every engine takes from here.
#pragma once

#include <cstdint>
#include <limits>

#include "base/host_device.h"
#include "prefilter/search.h"

namespace prefilter {

/// The one order of hits: the score above the inverted row, so that larger always means better.
using HitKey = std::uint64_t;

/// Below the key of every hit.
inline constexpr HitKey kNoHit = 0;

inline constexpr std::uint32_t kScoreSignBit = 1U << 31;

PREFILTER_HOST_DEVICE constexpr HitKey makeKey(std::int32_t score, std::uint32_t row) {
  return HitKey{static_cast<std::uint32_t>(score) ^ kScoreSignBit} << 32 | ~row;
}

PREFILTER_HOST_DEVICE constexpr Hit hitOf(HitKey key) {
  return {
      .row = ~static_cast<std::uint32_t>(key),
      .score = static_cast<std::int32_t>(static_cast<std::uint32_t>(key >> 32) ^ kScoreSignBit)};
}

/// Where one query lies in the flat arrays of its batch.
struct QueryEntry {
  std::uint64_t first_term = 0;
  std::uint64_t first_range = 0;
  std::uint32_t term_count = 0;
  std::uint32_t range_count = 0;
  std::uint32_t cost_per_bin = 0;
  /// No row's sum exceeds this.
  std::uint32_t largest_sum = 0;

  [[nodiscard]] constexpr bool needsWideSums() const {
    return largest_sum > std::numeric_limits<std::uint16_t>::max();
  }
};

/// The score formula of Query. QueryBatch has checked that neither product overflows.
PREFILTER_HOST_DEVICE constexpr HitKey scoreRow(std::uint32_t row, std::uint32_t sum,
                                                std::uint32_t scale, std::uint32_t length,
                                                std::uint32_t cost_per_bin) {
  if (sum == 0) return kNoHit;
  return makeKey(
      static_cast<std::int32_t>(sum * scale) - static_cast<std::int32_t>(cost_per_bin * length),
      row);
}

}  // namespace prefilter
