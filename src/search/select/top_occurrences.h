#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "kernels/shared/row_rule.h"
#include "peptides/proteins/protein_database.h"

namespace prefilter {

/// An occurrence that holds its own symbols.
struct OwnedOccurrence {
  Mass mass = 0;
  std::vector<Symbol> symbols;
  Position position = 0;

  bool operator==(const OwnedOccurrence&) const = default;
};

/// How many more occurrences fit the memory. Once they did not, it stays exhausted.
class OccurrenceQuota {
 public:
  explicit OccurrenceQuota(std::int64_t occurrences) : left_(occurrences) {}

  void take(std::int64_t occurrences) {
    if (occurrences != 0 && left_.fetch_sub(occurrences) < occurrences) is_exhausted_ = true;
  }
  [[nodiscard]] bool isExhausted() const { return is_exhausted_; }

 private:
  std::atomic<std::int64_t> left_;
  std::atomic<bool> is_exhausted_ = false;
};

/// The occurrences that may be among one spectrum's best hits. Any thread may offer them, in any
/// order.
///
/// It keeps all that have one of the `depth` best pairs of score and mass. So a peptide counts once
/// however many positions it has, and keeps them all.
class TopOccurrences {
 public:
  /// An occurrence that scores less need not be offered.
  [[nodiscard]] std::int64_t floor() const { return floor_.load(std::memory_order_relaxed); }

  struct Outcome {
    /// By how many occurrences it grew.
    std::ptrdiff_t growth = 0;
    /// Whether it had one of that score and mass already.
    bool is_repeat = false;
  };

  Outcome offer(std::int64_t score, OwnedOccurrence occurrence, std::size_t depth) {
    const std::scoped_lock lock(mutex_);
    std::vector<OwnedOccurrence>& equals = by_rank_[{score, -occurrence.mass}];
    const bool is_repeat = !equals.empty();
    equals.push_back(std::move(occurrence));
    std::ptrdiff_t growth = 1;
    if (by_rank_.size() > depth) growth -= std::ssize(by_rank_.extract(by_rank_.begin()).mapped());
    if (by_rank_.size() == depth) floor_ = by_rank_.begin()->first.first;
    return {growth, is_repeat};
  }

  void moveTo(std::vector<OwnedOccurrence>& all) {
    for (auto& [rank, occurrences] : std::exchange(by_rank_, {})) {
      for (OwnedOccurrence& occurrence : occurrences) all.push_back(std::move(occurrence));
    }
  }

 private:
  /// Larger is better: among equal scores, the lighter peptide wins.
  using Rank = std::pair<std::int64_t, Mass>;

  std::mutex mutex_;
  std::map<Rank, std::vector<OwnedOccurrence>> by_rank_;
  std::atomic<std::int64_t> floor_ = std::numeric_limits<std::int64_t>::min();
};

}  // namespace prefilter
