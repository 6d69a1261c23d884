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

/// The forms that may be among one spectrum's best hits. Any thread may offer them, in any order.
///
/// It keeps all that have one of the `depth` best pairs of score and mass. So a peptide counts once
/// however many places it has, and keeps them all.
class Leaders {
 public:
  /// A form that scores less need not be offered.
  [[nodiscard]] std::int64_t floor() const { return floor_.load(std::memory_order_relaxed); }

  void offer(std::int64_t score, Leader form, std::size_t depth) {
    const std::scoped_lock lock(mutex_);
    const Rank rank{score, -form.mass};
    by_rank_[rank].push_back(std::move(form));
    if (by_rank_.size() > depth) by_rank_.erase(by_rank_.begin());
    if (by_rank_.size() == depth) floor_ = by_rank_.begin()->first.first;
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
