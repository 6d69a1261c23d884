#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace prefilter::capi {

/// Completes a list that starts with `found` rows with the lowest of all others, which score 0.
void fillWithLowestRows(std::span<int> list, std::size_t found);

/// Collects one spectrum's list of rows by their unrounded scores.
class BestRows {
 public:
  explicit BestRows(std::span<int> list) : list_(list) {}

  void offer(double score, std::uint32_t row) {
    const ScoredRow next{score, row};
    if (heap_.size() < list_.size() || kIsBetter(next, heap_.front())) keep(next);
  }

  /// Of the rows kept so far, of which there must be one.
  [[nodiscard]] double leastScore() const { return heap_.front().score; }

  /// Fills all of the list.
  void finish() &&;

 private:
  struct ScoredRow {
    double score;
    std::uint32_t row;
  };

  static constexpr auto kIsBetter = [](ScoredRow a, ScoredRow b) {
    return a.score != b.score ? a.score > b.score : a.row < b.row;
  };

  void keep(ScoredRow next);

  std::span<int> list_;
  /// The worst on top.
  std::vector<ScoredRow> heap_;
};

}  // namespace prefilter::capi
