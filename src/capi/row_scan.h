#pragma once

#include <cstdint>
#include <span>

#include "capi/bin_lists.h"
#include "capi/original_score.h"

namespace prefilter::capi {

/// A spectrum, and where its best rows go.
struct ScanRequest {
  std::span<const std::uint32_t> peaks;
  std::span<int> list;
};

/// Fills the lists by the unrounded score of every row, with no engine. Many spectra share one pass
/// over the rows.
void scanAllRows(const BinLists& rows, const OriginalScore& score,
                 std::span<const ScanRequest> requests);

}  // namespace prefilter::capi
