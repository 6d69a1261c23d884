#pragma once

#include <cstdint>
#include <vector>

#include "base/big_vector.h"
#include "capi/bin_lists.h"
#include "capi/original_score.h"
#include "prefilter/search.h"

namespace prefilter::capi {

/// A caller's rows, in their order, as a FragmentMatrix. Ascending rows are used where they lie.
///
/// The original also takes bins in any order, and counts a repeated one each time. So such rows are
/// copied and sorted, and the k-th repeat of a bin moves to the k-th copy of the range of bins.
class CandidateMatrix {
 public:
  /// `rows` must outlive this.
  CandidateMatrix(const BinLists& rows, const OriginalScore& score, unsigned threads);

  [[nodiscard]] FragmentMatrix view() const;

  /// Extends a query's terms over every copy of the range of bins.
  void repeatTerms(std::vector<Term>& terms) const;

 private:
  void copyAndSort(unsigned threads);

  const BinLists& rows_;
  BigVector<std::uint32_t> sorted_bins_;
  BigVector<std::uint32_t> scales_;
  std::uint32_t copies_ = 1;
};

}  // namespace prefilter::capi
