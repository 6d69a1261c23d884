#pragma once

#include <algorithm>
#include <cstdint>

#include "core/engine.h"

namespace prefilter {

/// What a batch asks of one part of the matrix.
struct Demand {
  std::uint64_t queries = 0;
  /// The rows of the part that compete, summed over the queries.
  std::uint64_t rows = 0;
  std::uint64_t batches_to_come = 0;
};

/// What the inverted index of a part costs, in rows that could be scored one by one in that time.
struct IndexCosts {
  std::uint64_t to_build = 0;
  std::uint64_t per_query = 0;
};

/// Decides when to build the index of a part: once what it would have saved so far, and what it
/// promises to save in the batches to come, reach its cost.
class IndexLedger {
 public:
  IndexLedger(IndexCosts costs, Indexing indexing) : costs_(costs), indexing_(indexing) {}

  /// Books a batch that has queries here, and says whether to build the index for it.
  [[nodiscard]] bool favoursIndex(Demand demand) {
    if (indexing_ != Indexing::kOnceItPays) return indexing_ == Indexing::kAtOnce;
    const std::uint64_t saved =
        demand.rows - std::min(demand.rows, demand.queries * costs_.per_query);
    savings_ += saved;
    // That one query came here says little about the other batches, so one is left out.
    const std::uint64_t promised =
        was_built_ ? 0 : (saved - saved / demand.queries) * demand.batches_to_come;
    if (savings_ + promised < costs_.to_build) return false;
    // Whoever asks again could not keep the index, so it has to earn each further building.
    savings_ = 0;
    was_built_ = true;
    return true;
  }

 private:
  IndexCosts costs_;
  Indexing indexing_;
  std::uint64_t savings_ = 0;
  bool was_built_ = false;
};

}  // namespace prefilter
