#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/engine.h"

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

/// Decides when to build the index of a part: once the time that it would have saved so far, and
/// is expected to save in the batches to come, is more than building it takes.
class IndexPolicy {
 public:
  IndexPolicy(IndexCosts costs, Indexing indexing) : costs_(costs), indexing_(indexing) {}

  /// Counts a batch that has queries in this part, and says whether to build the index now.
  [[nodiscard]] bool favoursIndex(Demand demand) {
    if (indexing_ != Indexing::kOnceItPays) return indexing_ == Indexing::kAtOnce;
    const std::uint64_t saved =
        demand.rows - std::min(demand.rows, demand.queries * costs_.per_query);
    savings_ += saved;
    // A single query may be an outlier, so the forecast leaves one out. An index that was built
    // before did not fit the memory, and would not last for the batches to come.
    const std::uint64_t expected =
        was_built_ ? 0 : (saved - saved / demand.queries) * demand.batches_to_come;
    if (savings_ + expected < costs_.to_build) return false;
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
