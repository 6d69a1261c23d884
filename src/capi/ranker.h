// The two ways to the list of rows that the original returns: from hits, or from all rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "capi/bin_lists.h"
#include "capi/original_score.h"
#include "prefilter/search.h"

namespace prefilter::capi {

/// A spectrum, and where its best rows go.
struct ListRequest {
  std::span<const std::uint32_t> peaks;
  std::span<int> list;
};

/// Turns an engine's hits into the list of rows that the original returns. One for each thread.
class Ranker {
 public:
  Ranker(const BinLists& rows, const OriginalScore& score) : rows_(rows), score_(score) {}

  /// Fills all of the list from a search for `depth` hits; if there are too few, with the lowest of
  /// the rows that score 0. Returns false if rounding may have kept a row of the list from the
  /// hits.
  [[nodiscard]] bool rank(const ListRequest& request, HitList hits, std::size_t depth);

 private:
  const BinLists& rows_;
  const OriginalScore& score_;
  /// The spectrum as a dense vector; all zero between calls.
  std::vector<float> densities_;
};

/// Fills the lists by the unrounded score of every row, with no engine. Many spectra share one pass
/// over the rows.
void scanAllRows(const BinLists& rows, const OriginalScore& score,
                 std::span<const ListRequest> requests);

}  // namespace prefilter::capi
