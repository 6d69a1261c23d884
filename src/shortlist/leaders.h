#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "candidates/protein_database.h"
#include "common/ion_ladder.h"

namespace prefilter {

/// A form that holds its own symbols.
struct Leader {
  Mass mass = 0;
  std::vector<Symbol> symbols;
  Place place = 0;

  bool operator==(const Leader&) const = default;
};

/// How many more leaders fit the memory. Once they did not, it stays exhausted.
class LeaderRoom {
 public:
  explicit LeaderRoom(std::int64_t leaders) : left_(leaders) {}

  void take(std::int64_t leaders) {
    if (leaders != 0 && left_.fetch_sub(leaders) < leaders) is_exhausted_ = true;
  }
  [[nodiscard]] bool isExhausted() const { return is_exhausted_; }

 private:
  std::atomic<std::int64_t> left_;
  std::atomic<bool> is_exhausted_ = false;
};

/// The forms that may be among one spectrum's best hits. Any thread may offer them, in any order.
///
/// It keeps all that have one of the `depth` best pairs of score and mass. So a peptide counts once
/// however many places it has, and keeps them all.
class Leaders {
 public:
  /// A form that scores less need not be offered.
  [[nodiscard]] std::int64_t floor() const { return floor_.load(std::memory_order_relaxed); }

  /// Returns by how many forms it grew.
  std::ptrdiff_t offer(std::int64_t score, Leader form, std::size_t depth) {
    const std::scoped_lock lock(mutex_);
    const Rank rank{score, -form.mass};
    by_rank_[rank].push_back(std::move(form));
    std::ptrdiff_t growth = 1;
    if (by_rank_.size() > depth) growth -= std::ssize(by_rank_.extract(by_rank_.begin()).mapped());
    if (by_rank_.size() == depth) floor_ = by_rank_.begin()->first.first;
    return growth;
  }

  void moveTo(std::vector<Leader>& all) {
    for (auto& [rank, forms] : std::exchange(by_rank_, {})) {
      for (Leader& form : forms) all.push_back(std::move(form));
    }
  }

 private:
  /// Larger is better: among equal scores, the lighter peptide wins.
  using Rank = std::pair<std::int64_t, Mass>;

  std::mutex mutex_;
  std::map<Rank, std::vector<Leader>> by_rank_;
  std::atomic<std::int64_t> floor_ = std::numeric_limits<std::int64_t>::min();
};

}  // namespace prefilter
