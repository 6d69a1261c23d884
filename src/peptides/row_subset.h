#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/arithmetic.h"

namespace prefilter {

/// Some of the rows of a table, numbered in their order. It takes two bits for each row of the
/// pages that it touches, so the few hits of one spectrum cost little in a large table.
class RowSubset {
 public:
  explicit RowSubset(std::size_t rows) : pages_(divideRoundingUp(rows, kRowsPerPage)) {}
  RowSubset(const RowSubset&) = delete;
  RowSubset& operator=(const RowSubset&) = delete;
  ~RowSubset() {
    for (const Page* const page : pages_) delete page;
  }

  /// Any thread may call it, before number().
  void insert(std::size_t row) {
    const std::atomic_ref slot(pages_[row / kRowsPerPage]);
    Page* page = slot.load(std::memory_order_acquire);
    if (page == nullptr) {
      auto fresh = std::make_unique<Page>();
      if (slot.compare_exchange_strong(page, fresh.get())) page = fresh.release();
    }
    std::atomic_ref((*page)[wordOf(row)].bits).fetch_or(bitOf(row), std::memory_order_relaxed);
  }

  /// Returns how many there are.
  std::uint32_t number() {
    std::uint32_t count = 0;
    for (Page* const page : pages_) {
      if (page == nullptr) continue;
      for (Word& word : *page) {
        word.first_number = count;
        if (word.bits != 0) count += std::popcount(word.bits);
      }
    }
    return count;
  }

  /// Of a row that is among them.
  [[nodiscard]] std::uint32_t numberOf(std::size_t row) const {
    const Word word = (*pages_[row / kRowsPerPage])[wordOf(row)];
    return word.first_number + std::popcount(word.bits & (bitOf(row) - 1));
  }

  /// Calls `visit(row)` for those from `begin` to `end`, which are multiples of 4,096.
  template <typename Visit>
  void forEach(std::size_t begin, std::size_t end, Visit visit) const {
    for (std::size_t i = begin / kRowsPerPage; i < std::min(pages_.size(), end / kRowsPerPage);
         ++i) {
      if (pages_[i] == nullptr) continue;
      std::size_t first_row = i * kRowsPerPage;
      for (const Word& word : *pages_[i]) {
        for (std::uint32_t bits = word.bits; bits != 0; bits &= bits - 1)
          visit(first_row + std::countr_zero(bits));
        first_row += kRowsPerWord;
      }
    }
  }

 private:
  static constexpr std::size_t kRowsPerWord = 32;
  static constexpr std::size_t kRowsPerPage = 4096;

  struct Word {
    std::uint32_t bits = 0;
    std::uint32_t first_number = 0;
  };
  using Page = std::array<Word, kRowsPerPage / kRowsPerWord>;

  static std::size_t wordOf(std::size_t row) { return row % kRowsPerPage / kRowsPerWord; }
  static std::uint32_t bitOf(std::size_t row) { return 1U << row % kRowsPerWord; }

  /// Owned. A thread that first touches one makes it.
  std::vector<Page*> pages_;
};

}  // namespace prefilter
