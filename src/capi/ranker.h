#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "capi/bin_lists.h"
#include "capi/original_score.h"
#include "prefilter/search.h"

namespace prefilter::capi {

/// Turns an engine's hits into the list of rows that the original returns. One for each thread.
class Ranker {
 public:
  Ranker(const BinLists& rows, const OriginalScore& score) : rows_(rows), score_(score) {}

  /// Fills all of `list` from a search for `depth` hits; if there are too few, with the lowest of
  /// the rows that score 0. Returns false if rounding may have kept a row of the list from the
  /// hits.
  [[nodiscard]] bool rank(std::span<const std::uint32_t> peaks, HitList hits, std::size_t depth,
                          std::span<int> list);

 private:
  const BinLists& rows_;
  const OriginalScore& score_;
  /// The spectrum as a dense vector; all zero between calls.
  std::vector<float> densities_;
};

}  // namespace prefilter::capi
