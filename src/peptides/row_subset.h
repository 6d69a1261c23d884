#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/arithmetic.h"

namespace prefilter {

/// Some of the rows of a table, numbered in their order. It takes two bits for each row.
class RowSubset {
 public:
  explicit RowSubset(std::size_t rows) : words_(divideRoundingUp(rows, kRowsPerWord)) {}

  /// Any thread may call it, before number().
  void insert(std::size_t row) {
    std::atomic_ref(words_[row / kRowsPerWord].bits)
        .fetch_or(bitOf(row), std::memory_order_relaxed);
  }

  /// Returns how many there are.
  std::uint32_t number() {
    std::uint32_t count = 0;
    for (Word& word : words_) {
      word.first_number = count;
      count += std::popcount(word.bits);
    }
    return count;
  }

  [[nodiscard]] std::uint32_t numberOf(std::size_t row) const {
    const Word word = words_[row / kRowsPerWord];
    return word.first_number + std::popcount(word.bits & (bitOf(row) - 1));
  }

  /// Calls `visit(row)` for those from `begin` to `end`, which are multiples of 32.
  template <typename Visit>
  void forEach(std::size_t begin, std::size_t end, Visit visit) const {
    for (std::size_t i = begin / kRowsPerWord; i < std::min(words_.size(), end / kRowsPerWord);
         ++i) {
      for (std::uint32_t bits = words_[i].bits; bits != 0; bits &= bits - 1) {
        visit(i * kRowsPerWord + std::countr_zero(bits));
      }
    }
  }

 private:
  static constexpr std::size_t kRowsPerWord = 32;

  struct Word {
    std::uint32_t bits = 0;
    std::uint32_t first_number = 0;
  };

  static std::uint32_t bitOf(std::size_t row) { return 1U << row % kRowsPerWord; }

  std::vector<Word> words_;
};

}  // namespace prefilter
