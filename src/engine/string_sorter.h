#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/big_vector.h"

namespace prefilter {

/// String i is `bytes[offsets[i]]` up to `bytes[offsets[i + 1]]`. Any byte may occur.
struct PackedStrings {
  std::span<const std::uint8_t> bytes;
  std::span<const std::uint32_t> offsets;
};

class StringSorter {
 public:
  virtual ~StringSorter() = default;

  /// Whether so many strings, of so many bytes in all, can be sorted in one call.
  [[nodiscard]] virtual bool fits(std::size_t count, std::size_t bytes) const = 0;

  /// The strings' numbers in lexicographic order. Equal strings keep their order.
  [[nodiscard]] virtual BigVector<std::uint32_t> order(const PackedStrings& strings) = 0;
};

enum class StringSortMethod { kMergeSort, kThrust };

}  // namespace prefilter
